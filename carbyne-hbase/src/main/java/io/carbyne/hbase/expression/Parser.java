package io.carbyne.hbase.expression;

import io.carbyne.hbase.Tag;
import io.carbyne.hbase.TagStoreException;
import io.carbyne.hbase.expression.Lexer.Kind;
import io.carbyne.hbase.expression.Lexer.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads an expression. NOT binds tightest, then AND, then OR. */
public final class Parser {
  /** The deepest nesting of brackets and NOTs. */
  public static final int MAX_DEPTH = 64;

  public static final int MAX_TAGS = 1000;

  private final Lexer lexer;
  private Token token;
  private int depth;
  private int tags;

  private Parser(String source) {
    lexer = new Lexer(source);
    token = lexer.next();
  }

  public static Expression parse(String source) {
    Parser parser = new Parser(source);
    Expression expression = parser.or();
    if (parser.token.kind() != Kind.END) {
      throw parser.expected("AND, OR or the end");
    }
    return expression;
  }

  private Expression or() {
    return Expression.any(list("OR", this::and));
  }

  private Expression and() {
    return Expression.all(list("AND", this::operand));
  }

  private List<Expression> list(String separator, Supplier<Expression> item) {
    List<Expression> items = new ArrayList<>();
    do {
      items.add(item.get());
    } while (accept(separator));
    return items;
  }

  private Expression operand() {
    int start = token.start();
    if (accept("NOT")) {
      return new Expression.Not(nested(start, this::operand));
    } else if (accept("(")) {
      Expression inner = nested(start, this::or);
      expect(")", "AND, OR or )");
      return inner;
    }
    return test();
  }

  private Expression nested(int start, Supplier<Expression> inner) {
    if (++depth > MAX_DEPTH) {
      throw lexer.error(
          start,
          "Brackets and NOTs nest past the limit of %s. Flatten the expression."
              .formatted(MAX_DEPTH));
    }
    Expression expression = inner.get();
    depth--;
    return expression;
  }

  private Expression test() {
    int start = token.start();
    String name = name();
    if (accept("=")) {
      return valueOf(name);
    } else if (accept("!=")) {
      return new Expression.Not(valueOf(name));
    } else if (accept("IN")) {
      return valuesOf(name);
    } else if (accept("NOT")) {
      expect("IN", "IN, or AND before this NOT");
      return new Expression.Not(valuesOf(name));
    }
    return has(start, name, null);
  }

  private String name() {
    String name = text("a tag, NOT or (");
    if (!accept("[")) {
      return name;
    }
    String key = text("a key");
    expect("]", "]");
    return name + "." + key;
  }

  private Expression valuesOf(String name) {
    expect("(", "(");
    List<Expression> values = list(",", () -> valueOf(name));
    expect(")", "a comma or )");
    return Expression.any(values);
  }

  private Expression valueOf(String name) {
    int start = token.start();
    return has(start, name, text("a value"));
  }

  private Expression has(int start, String name, @Nullable String value) {
    if (++tags > MAX_TAGS) {
      throw lexer.error(
          start, "It names more than %s tags, which is the limit. Split it.".formatted(MAX_TAGS));
    }
    try {
      return new Expression.Has(new Tag(name, value));
    } catch (TagStoreException e) {
      throw lexer.error(start, String.valueOf(e.getMessage()));
    }
  }

  private String text(String wanted) {
    if (token.kind() != Kind.TEXT) {
      throw expected(wanted);
    }
    String text = token.text();
    token = lexer.next();
    return text;
  }

  private boolean accept(String symbol) {
    boolean found = token.kind() == Kind.SYMBOL && token.text().equals(symbol);
    if (found) {
      token = lexer.next();
    }
    return found;
  }

  private void expect(String symbol, String wanted) {
    if (!accept(symbol)) {
      throw expected(wanted);
    }
  }

  private TagStoreException expected(String wanted) {
    return lexer.error(token.start(), "Expected " + wanted + ".");
  }
}
