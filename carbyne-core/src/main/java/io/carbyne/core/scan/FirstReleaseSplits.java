package io.carbyne.core.scan;

import io.carbyne.core.manifest.BitmapMask;
import io.carbyne.core.meta.DeletionVector;
import io.carbyne.core.meta.SchemaMapping;
import io.carbyne.core.proto.RowSplitProto;
import io.carbyne.format.CarbyneException;
import io.carbyne.format.ErrorCode;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Value;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InvalidClassException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectStreamClass;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.roaringbitmap.RoaringBitmap;

/**
 * Reads the splits in the Flink savepoints of release 0.1.0, which wrote them with Java's
 * serialization. Each class that has been renamed since is read as its successor, which has the
 * same fields.
 */
public final class FirstReleaseSplits {
  /** The current class names, by the name in the savepoint. */
  private static final Map<String, String> RENAMED =
      Map.of(
          "io.carbyne.core.scan.SplitCodec$Rows", SavedSplit.class.getName(),
          "io.carbyne.core.scan.Split$Part", RowSplit.Part.class.getName(),
          "io.carbyne.core.scan.BitmapMask", BitmapMask.class.getName(),
          "io.carbyne.core.log.DeletionVector", DeletionVector.class.getName(),
          "io.carbyne.core.definition.SchemaMapping", SchemaMapping.class.getName(),
          "io.carbyne.core.definition.Widening", SchemaMapping.class.getPackageName() + ".Widening",
          "io.carbyne.format.type.Value$Whole", Value.Integral.class.getName(),
          "io.carbyne.shaded.roaringbitmap.RoaringBitmap", RoaringBitmap.class.getName());

  private static final ObjectInputFilter ALLOWED_CLASSES =
      ObjectInputFilter.Config.createFilter(
          "io.carbyne.**;java.lang.*;java.util.*;"
              + RoaringBitmap.class.getPackageName()
              + ".*;!*");

  private record SavedSplit(Schema projection, List<RowSplit.Part> parts, long limit)
      implements Serializable {}

  private FirstReleaseSplits() {}

  public static RowSplitProto read(byte[] bytes) {
    try (ObjectInputStream in = new RenamingStream(bytes)) {
      SavedSplit split = (SavedSplit) in.readObject();
      return RowSplitCodec.encode(split.projection, split.parts, split.limit);
    } catch (IOException | ClassNotFoundException | ClassCastException e) {
      throw new CarbyneException(
          ErrorCode.INVALID_ARGUMENT,
          "A split that release 0.1.0 saved cannot be read (%s). Resume from another savepoint, or start the job anew."
              .formatted(e),
          e);
    }
  }

  private static final class RenamingStream extends ObjectInputStream {
    RenamingStream(byte[] bytes) throws IOException {
      super(new ByteArrayInputStream(bytes));
      setObjectInputFilter(ALLOWED_CLASSES);
    }

    @Override
    protected ObjectStreamClass readClassDescriptor() throws IOException, ClassNotFoundException {
      ObjectStreamClass saved = super.readClassDescriptor();
      String name = RENAMED.get(saved.getName());
      if (name == null) {
        return saved;
      }
      ObjectStreamClass successor = ObjectStreamClass.lookup(Class.forName(name));
      // The successor's descriptor now says how the bytes are laid out, so it must agree.
      if (!fieldsOf(successor).equals(fieldsOf(saved))) {
        throw new InvalidClassException(name, "its fields are not " + fieldsOf(saved));
      }
      return successor;
    }

    private static List<String> fieldsOf(ObjectStreamClass type) {
      return Stream.of(type.getFields())
          .map(field -> field.getTypeCode() + " " + field.getName())
          .toList();
    }
  }
}
