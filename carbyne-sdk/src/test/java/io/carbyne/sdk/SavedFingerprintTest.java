package io.carbyne.sdk;

import static org.assertj.core.api.Assertions.assertThat;

import io.carbyne.api.Where;
import io.carbyne.core.connect.ScanFingerprint;
import io.carbyne.core.connect.TableHandle;
import io.carbyne.core.expr.Expr;
import io.carbyne.core.meta.TableDefinition;
import io.carbyne.core.testing.TestTables;
import io.carbyne.format.type.Field;
import io.carbyne.format.type.Schema;
import io.carbyne.format.type.Type;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Flink resumes a savepoint only if the job's conditions translate to a scan with the saved
 * fingerprint. The expected values are those of release 0.1.0.
 */
class SavedFingerprintTest {
  private static final Schema COLUMNS =
      Schema.of(Field.of(1, "id", Type.INT), Field.of(2, "name", Type.STRING));

  private WhereTranslator translator;

  @BeforeEach
  void createTable(@TempDir Path folder) {
    TableHandle table = TestTables.handle(TestTables.create(folder, TableDefinition.of(COLUMNS)));
    translator = new WhereTranslator(new TableVersion(table, table.snapshot()));
  }

  private String fingerprint(Where... conditions) {
    List<Expr> translated = Stream.of(conditions).map(translator::of).toList();
    return ScanFingerprint.of(COLUMNS, COLUMNS, translated, Long.MAX_VALUE).toString();
  }

  @Test
  void eachKindOfConditionKeepsItsFingerprint() {
    assertThat(fingerprint()).isEqualTo("02f57e9e-e0fa-3434-9d3f-0070c57e61de");
    assertThat(fingerprint(Where.greaterOrEqual("id", 10)))
        .isEqualTo("72db70e1-a413-3815-a176-8d1441045f46");
    assertThat(fingerprint(Where.notEqual("name", "a"), Where.isNotNull("id")))
        .isEqualTo("0674ba26-7cfd-360e-ac52-8c2696a5e39a");
    Where either =
        Where.in("id", List.of(3, 1, 2)).or(Where.isNull("name")).or(Where.less("id", 0.5));
    assertThat(fingerprint(Where.not(either))).isEqualTo("b008eac9-b28c-3fce-ab9b-3492759c62a4");
    assertThat(fingerprint(Where.equal("id", 0.5), Where.greater("id", Long.MIN_VALUE)))
        .isEqualTo("8c339569-10f9-396a-82e6-7db43aefe5bb");
  }
}
