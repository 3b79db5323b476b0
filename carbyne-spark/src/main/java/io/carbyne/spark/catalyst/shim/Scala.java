package io.carbyne.spark.catalyst.shim;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import scala.Option;
import scala.collection.Iterable;
import scala.collection.immutable.Seq;
import scala.jdk.javaapi.CollectionConverters;
import scala.jdk.javaapi.OptionConverters;

/** Converts between Java's collections and the Scala collections that Catalyst uses. */
public final class Scala {
  private Scala() {}

  public static <T> Seq<T> seq(List<? extends T> items) {
    return CollectionConverters.asScala(List.<T>copyOf(items)).toList();
  }

  public static <T> List<T> list(Iterable<T> items) {
    return new ArrayList<>(CollectionConverters.asJavaCollection(items));
  }

  public static <K, V> scala.collection.immutable.Map<K, V> map(Map<K, V> entries) {
    return scala.collection.immutable.Map.from(CollectionConverters.asScala(entries));
  }

  public static <K, V> Map<K, V> map(scala.collection.Map<K, V> entries) {
    return CollectionConverters.asJava(entries);
  }

  public static <T> Optional<T> optional(Option<T> value) {
    return OptionConverters.toJava(value);
  }

  /**
   * Adapts a function for Catalyst's transforms. The function returns its argument to leave a node
   * unchanged.
   */
  public static <T> scala.PartialFunction<T, T> rewrite(UnaryOperator<T> function) {
    return scala.PartialFunction.fromFunction(function::apply);
  }
}
