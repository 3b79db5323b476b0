package io.carbyne.spark.catalyst.bitmap;

import io.carbyne.core.bitmap.IdSet;
import io.carbyne.core.bitmap.IdSetCodec;
import io.carbyne.spark.catalyst.shim.Scala;
import java.io.Serializable;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.aggregate.ImperativeAggregate;
import org.apache.spark.sql.catalyst.expressions.aggregate.TypedImperativeAggregate;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.collection.immutable.IndexedSeq;
import scala.collection.immutable.Seq;

/**
 * An aggregate function whose result is a bitmap. It ignores nulls, and its state is empty until
 * the first other value.
 */
public final class BitmapAggregate extends TypedImperativeAggregate<Optional<IdSet>>
    implements Serializable {
  private static final long serialVersionUID = 1;

  /**
   * How the inputs are combined: AGG collects ids, and the others take the union or the
   * intersection of bitmaps.
   */
  public enum Form {
    AGG,
    UNION,
    INTERSECT;

    String sqlName() {
      return "bitmap_" + name().toLowerCase(Locale.ROOT);
    }

    public BitmapAggregate of(List<Expression> given) {
      List<Argument> wanted = List.of(this == AGG ? Argument.ID : Argument.BITMAP);
      return new BitmapAggregate(this, Argument.check(sqlName(), wanted, given).get(0), 0, 0);
    }
  }

  private final Form form;
  private final Expression child;
  private final int mutableOffset;
  private final int inputOffset;

  /** Catalyst copies the expression by calling this constructor with its product elements. */
  public BitmapAggregate(Form form, Expression child, int mutableOffset, int inputOffset) {
    this.form = form;
    this.child = child;
    this.mutableOffset = mutableOffset;
    this.inputOffset = inputOffset;
  }

  public Form form() {
    return form;
  }

  @Override
  public Optional<IdSet> createAggregationBuffer() {
    return Optional.empty();
  }

  @Override
  public Optional<IdSet> update(Optional<IdSet> state, InternalRow row) {
    Object value = child.eval(row);
    if (value instanceof Long id) {
      Optional<IdSet> ids = state.isPresent() ? state : Optional.of(new IdSet());
      ids.orElseThrow().add(id);
      return ids;
    }
    return value == null ? state : merge(state, Optional.of(IdSetCodec.decode((byte[]) value)));
  }

  @Override
  public Optional<IdSet> merge(Optional<IdSet> state, Optional<IdSet> other) {
    if (other.isEmpty()) {
      return state;
    }
    IdSet ids = state.orElseGet(IdSet::new);
    if (form == Form.INTERSECT && state.isPresent()) {
      ids.and(other.get());
    } else {
      ids.or(other.get());
    }
    return Optional.of(ids);
  }

  @Override
  public @Nullable Object eval(Optional<IdSet> state) {
    return state.isEmpty() && nullable() ? null : IdSetCodec.encode(state.orElseGet(IdSet::new));
  }

  @Override
  public Option<Literal> defaultResult() {
    return Option.apply(nullable() ? null : Literal.create(eval(Optional.empty()), dataType()));
  }

  @Override
  public byte[] serialize(Optional<IdSet> state) {
    return state.map(IdSetCodec::encode).orElse(new byte[0]);
  }

  @Override
  public Optional<IdSet> deserialize(byte[] bytes) {
    return bytes.length == 0 ? Optional.empty() : Optional.of(IdSetCodec.decode(bytes));
  }

  /** Only an intersection can be null, since the intersection of no bitmaps is undefined. */
  @Override
  public boolean nullable() {
    return form == Form.INTERSECT;
  }

  @Override
  public DataType dataType() {
    return DataTypes.BinaryType;
  }

  @Override
  public String prettyName() {
    return form.sqlName();
  }

  @Override
  public scala.collection.Iterator<Object> flatArguments() {
    return Scala.<Object>seq(List.of(child)).iterator();
  }

  @Override
  public int mutableAggBufferOffset() {
    return mutableOffset;
  }

  @Override
  public int inputAggBufferOffset() {
    return inputOffset;
  }

  @Override
  public ImperativeAggregate withNewMutableAggBufferOffset(int offset) {
    return new BitmapAggregate(form, child, offset, inputOffset);
  }

  @Override
  public ImperativeAggregate withNewInputAggBufferOffset(int offset) {
    return new BitmapAggregate(form, child, mutableOffset, offset);
  }

  @Override
  public Seq<Expression> children() {
    return Scala.seq(List.of(child));
  }

  @Override
  public Expression withNewChildrenInternal(IndexedSeq<Expression> children) {
    return new BitmapAggregate(form, children.head(), mutableOffset, inputOffset);
  }

  private List<Object> elements() {
    return List.of(form, child, mutableOffset, inputOffset);
  }

  @Override
  public int productArity() {
    return elements().size();
  }

  @Override
  public Object productElement(int index) {
    return elements().get(index);
  }

  @Override
  public boolean canEqual(Object other) {
    return other instanceof BitmapAggregate;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof BitmapAggregate that && elements().equals(that.elements());
  }

  @Override
  public int hashCode() {
    return Objects.hash(form.name(), child);
  }
}
