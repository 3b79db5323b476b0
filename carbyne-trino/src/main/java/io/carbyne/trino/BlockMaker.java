package io.carbyne.trino;

import io.airlift.slice.Slices;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.WideDecimals;
import io.carbyne.format.vector.DictionaryVector;
import io.carbyne.format.vector.FlatBytesVector;
import io.carbyne.format.vector.ListVector;
import io.carbyne.format.vector.LongVector;
import io.carbyne.format.vector.NestedVector;
import io.carbyne.format.vector.Vector;
import io.trino.spi.block.ArrayBlock;
import io.trino.spi.block.Bitmap;
import io.trino.spi.block.Block;
import io.trino.spi.block.ByteArrayBlock;
import io.trino.spi.block.DictionaryBlock;
import io.trino.spi.block.Fixed12Block;
import io.trino.spi.block.Int128ArrayBlock;
import io.trino.spi.block.IntArrayBlock;
import io.trino.spi.block.LongArrayBlock;
import io.trino.spi.block.RowBlock;
import io.trino.spi.block.ShortArrayBlock;
import io.trino.spi.block.VariableWidthBlock;
import io.trino.spi.type.CharType;
import io.trino.spi.type.DateTimeEncoding;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.MapType;
import io.trino.spi.type.TimeZoneKey;
import io.trino.spi.type.Type;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Copies one field's vectors into blocks, since Trino keeps a block and a scan reuses a vector. */
final class BlockMaker {
  private final Field field;
  private final Type type;
  private final List<BlockMaker> children;
  private @Nullable Dictionary last;

  /**
   * Keeps a dictionary's block, because Trino reuses its work on a dictionary while the block is
   * the same object.
   */
  private static final class Dictionary {
    final FlatBytesVector source;
    final Block values;
    private @Nullable Block withNull;

    Dictionary(FlatBytesVector source, Block values) {
      this.source = source;
      this.values = values;
    }

    Block withNull() {
      if (withNull == null) {
        withNull = values.copyWithAppendedNull();
      }
      return withNull;
    }
  }

  BlockMaker(Field field, TrinoTypes types) {
    this.field = field;
    this.type = types.of(field);
    this.children =
        field.type().children().stream().map(child -> new BlockMaker(child, types)).toList();
  }

  Block copy(Vector vector) {
    if (vector instanceof DictionaryVector coded) {
      return coded(coded);
    }
    int size = vector.size();
    Optional<long[]> valid = validity(vector);
    if (vector instanceof LongVector longs) {
      return fixed(longs.values(), size, valid);
    } else if (vector instanceof FlatBytesVector bytes) {
      return type instanceof DecimalType
          ? wideDecimals(bytes, valid)
          : type instanceof CharType ? chars(bytes, valid) : bytes(bytes, valid);
    }
    Block[] parts = new Block[children.size()];
    Arrays.setAll(parts, i -> children.get(i).copy(((NestedVector) vector).child(i)));
    if (!(vector instanceof ListVector lists)) {
      return RowBlock.fromNotNullSuppressedFieldBlocks(size, valid, parts);
    }
    int[] offsets = new int[size + 1];
    Arrays.setAll(offsets, lists::start);
    return type instanceof MapType map
        ? map.createBlockFromKeyValue(valid, offsets, parts[0], parts[1])
        : ArrayBlock.fromElementBlock(size, valid, offsets, parts[0]);
  }

  private static Optional<long[]> validity(Vector vector) {
    if (!vector.hasNulls()) {
      return Optional.empty();
    }
    long[] words = new long[Bitmap.wordsForBits(vector.size())];
    for (int row = 0; row < vector.size(); row++) {
      words[row / Long.SIZE] |= (vector.isNull(row) ? 0L : 1L) << row;
    }
    return Optional.of(words);
  }

  private Block fixed(long[] values, int size, Optional<long[]> valid) {
    return switch (field.type().kind()) {
      case BOOLEAN, TINYINT -> {
        byte[] bytes = new byte[size];
        for (int row = 0; row < size; row++) {
          bytes[row] = (byte) values[row];
        }
        yield new ByteArrayBlock(size, valid, bytes);
      }
      case SMALLINT -> {
        short[] shorts = new short[size];
        for (int row = 0; row < size; row++) {
          shorts[row] = (short) values[row];
        }
        yield new ShortArrayBlock(size, valid, shorts);
      }
      case INT, DATE, FLOAT -> {
        int[] ints = new int[size];
        for (int row = 0; row < size; row++) {
          ints[row] = (int) values[row];
        }
        yield new IntArrayBlock(size, valid, ints);
      }
      case TIMESTAMP -> instants(values, size, valid);
      default -> new LongArrayBlock(size, valid, Arrays.copyOf(values, size));
    };
  }

  private Block instants(long[] micros, int size, Optional<long[]> valid) {
    int[] words = new int[size * (Fixed12Block.FIXED12_BYTES / Integer.BYTES)];
    long[] bits = valid.orElse(null);
    try {
      for (int row = 0; row < size; row++) {
        if (bits == null || Bitmap.isSet(bits, 0, row)) {
          Fixed12Block.encodeFixed12(
              DateTimeEncoding.packDateTimeWithZone(
                  Math.floorDiv(micros[row], TrinoTypes.MICROS_PER_MILLI), TimeZoneKey.UTC_KEY),
              (int) Math.floorMod(micros[row], TrinoTypes.MICROS_PER_MILLI)
                  * TrinoTypes.PICOS_PER_MICRO,
              words,
              row);
        }
      }
    } catch (IllegalArgumentException e) {
      throw Errors.toTrino(
          new CarbyneException(
              ErrorCode.UNSUPPORTED,
              "Column %s has a time over 71,000 years away, which Trino cannot hold. Filter it out."
                  .formatted(field.name()),
              e));
    }
    return new Fixed12Block(size, valid, words);
  }

  private static Block wideDecimals(FlatBytesVector vector, Optional<long[]> valid) {
    long[] words = new long[2 * vector.size()];
    for (int row = 0; row < vector.size(); row++) {
      if (!vector.isNull(row)) {
        words[2 * row] = WideDecimals.high(vector.data(), vector.start(row));
        words[2 * row + 1] = WideDecimals.low(vector.data(), vector.start(row));
      }
    }
    return new Int128ArrayBlock(vector.size(), valid, words);
  }

  private static Block bytes(FlatBytesVector vector, Optional<long[]> valid) {
    return new VariableWidthBlock(
        vector.size(),
        Slices.wrappedBuffer(Arrays.copyOf(vector.data(), vector.byteCount())),
        Arrays.copyOf(vector.offsets(), vector.size() + 1),
        valid);
  }

  /** Trino holds a char without its padding. */
  private static Block chars(FlatBytesVector padded, Optional<long[]> valid) {
    FlatBytesVector trimmed = new FlatBytesVector(padded.type());
    for (int row = 0; row < padded.size(); row++) {
      int end = padded.end(row);
      while (end > padded.start(row) && padded.data()[end - 1] == ' ') {
        end--;
      }
      trimmed.append(padded.data(), padded.start(row), end - padded.start(row));
    }
    return bytes(trimmed, valid);
  }

  @SuppressWarnings("ReferenceEquality") // A scan reuses its dictionary object.
  private Block coded(DictionaryVector vector) {
    Dictionary dictionary = last;
    if (dictionary == null || dictionary.source != vector.dictionary()) {
      dictionary = new Dictionary(vector.dictionary(), copy(vector.dictionary()));
      last = dictionary;
    }
    int[] ids = new int[vector.size()];
    long[] codes = vector.codes();
    int nullId = dictionary.source.size();
    for (int row = 0; row < ids.length; row++) {
      ids[row] = vector.isNull(row) ? nullId : (int) codes[row];
    }
    return DictionaryBlock.create(
        ids.length, vector.hasNulls() ? dictionary.withNull() : dictionary.values, ids);
  }
}
