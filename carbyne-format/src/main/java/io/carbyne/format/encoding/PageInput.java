package io.carbyne.format.encoding;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Opens the streams in a page's bytes, which must not change while they are in use. Bytes that
 * break the format end in an unchecked exception, which the file's reader reports as damage.
 */
public final class PageInput {
  private static final int MAX_STACK = 16;

  /**
   * Limits the work that a damaged page can cause: opening a stream of a few bytes can decode an
   * entire page of values.
   */
  private static final int MAX_STREAMS = 512;

  private final byte[] bytes;
  private final int end;
  private final long plainBytes;
  private final @Nullable StoredDictionary dictionary;
  private @Nullable BulkBytes bulk;
  private int position;
  private int depth;
  private int streams;

  /** For bytes that this process has just encoded. */
  public PageInput(byte[] bytes, int length) {
    this(bytes, length, Integer.MAX_VALUE, null);
  }

  /**
   * Opens a stored page.
   *
   * @param plainBytes the total length of the page's byte strings, according to its statistics
   * @param dictionary the dictionary of the page's chunk, if it has one
   */
  public PageInput(
      byte[] bytes, int length, long plainBytes, @Nullable StoredDictionary dictionary) {
    this.plainBytes = plainBytes;
    this.dictionary = dictionary;
    this.bytes = bytes;
    this.end = length;
  }

  /** Makes the streams that are opened from now on report their use of bulk bytes. */
  public PageInput reportingTo(BulkBytes listener) {
    bulk = listener;
    return this;
  }

  @Nullable BulkBytes bulk() {
    return bulk;
  }

  public LongStream readLongs(int count) {
    Encoding encoding = enter();
    LongStream stream =
        switch (encoding) {
          case CONSTANT -> new ConstantStream(this, count);
          case VARINT -> new VarintStream(this, count);
          case PACKED -> new PackedStream(this, count);
          case PATCHED -> new PatchedStream(this, count);
          case SCALED -> new ScaledStream(this, count);
          case DELTA -> new DeltaStream(this, count);
          case RUN_LENGTH -> new RunLengthStream(this, count);
          case DICTIONARY -> new DictionaryStream(this, count);
          case ALP -> new AlpStream(this, count);
          case SPLIT -> new SplitStream(this, count);
          default -> throw new IllegalArgumentException(encoding + " does not hold integers");
        };
    depth--;
    return stream;
  }

  public BytesStream readBytes(int count) {
    Encoding encoding = enter();
    BytesStream stream =
        switch (encoding) {
          case PLAIN -> new PlainStream(this, count);
          case FSST -> new FsstStream(this, count);
          case PREFIX -> new PrefixStream(this, count);
          case WIDE -> new WideStream(this, count);
          case DIGITS -> new DigitsStream(this, count);
          case PIECES ->
              new PiecesStream(
                  this, count, Objects.requireNonNull(dictionary, "the chunk has no dictionary"));
          default -> throw new IllegalArgumentException(encoding + " does not hold bytes");
        };
    depth--;
    return stream;
  }

  /**
   * Opens a stream of wide decimals. Only {@link WideStream} guarantees that every value has the
   * right length.
   */
  public BytesStream readWideDecimals(int count) {
    BytesStream stream = readBytes(count);
    if (!(stream instanceof WideStream)) {
      throw new IllegalArgumentException(stream.describe() + " does not hold wide decimals");
    }
    return stream;
  }

  /** Consumes the mark of a page whose values are codes into its chunk's dictionary, if present. */
  public boolean readChunkDictionaryMark() {
    boolean marked = position < end && bytes[position] == Encoding.CHUNK_DICTIONARY.tag();
    position += marked ? 1 : 0;
    return marked;
  }

  private Encoding enter() {
    if (++depth > MAX_STACK) {
      throw new IllegalArgumentException("encodings are stacked more than " + MAX_STACK + " deep");
    }
    if (++streams > MAX_STREAMS) {
      throw new IllegalArgumentException("a page has more than " + MAX_STREAMS + " streams");
    }
    return Encoding.ofTag(readByte());
  }

  /**
   * Refuses more decoded bytes than the page's statistics allow. It protects the encodings in which
   * a small input can expand without limit.
   */
  void requireWithinPage(long decodedBytes) {
    if (decodedBytes > plainBytes) {
      throw new IllegalArgumentException("a page holds more than its " + plainBytes + " bytes");
    }
  }

  byte[] bytes() {
    return bytes;
  }

  int readByte() {
    return bytes[skip(1)] & 0xFF;
  }

  long readUnsigned() {
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      int next = readByte();
      value |= (long) (next & 0x7F) << shift;
      if (next < 0x80) {
        return value;
      }
    }
  }

  long readSigned() {
    long zigzag = readUnsigned();
    return (zigzag >>> 1) ^ -(zigzag & 1);
  }

  /** Reads a number from 0 to {@code maximum}. */
  int readCount(int maximum) {
    return (int) Objects.checkIndex(readUnsigned(), maximum + 1L);
  }

  /** Skips some bytes, and returns where they start. */
  int skip(int length) {
    int at = Objects.checkFromIndexSize(position, length, end);
    position += length;
    return at;
  }

  /** Like {@link #skip}, for bytes that the stream touches only after {@link BulkBytes#require}. */
  int skipBulk(int length) {
    int at = skip(length);
    if (bulk != null) {
      bulk.skipped(at, at + length);
    }
    return at;
  }
}
