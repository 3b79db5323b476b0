package io.carbyne.load.csv;

import static org.assertj.core.api.Assertions.assertThat;

import io.carbyne.format.type.Type;
import io.carbyne.format.type.Value;
import org.junit.jupiter.api.Test;

class TextTest {
  @Test
  void stringsAndBinaryKeepTheirSpaces() {
    assertThat(Load.into(Type.STRING).value(" 007 ")).isEqualTo(Value.of(" 007 "));
    assertThat(Load.into(Type.BINARY).value("\0é ")).isEqualTo(Value.of("\0é "));
  }

  @Test
  void varcharCountsCharactersAndDropsOnlySpaces() {
    Load load = Load.into(Type.varchar(3));
    assertThat(load.value("深😀é")).isEqualTo(Value.of("深😀é"));
    assertThat(load.value("é    ")).isEqualTo(Value.of("é  "));
    assertThat(load.value("a")).isEqualTo(Value.of("a"));
    load.refusesValue("abcd ", "longer than 3 characters");
  }

  @Test
  void charIsPaddedToItsLength() {
    Load load = Load.into(Type.fixedChar(3));
    assertThat(load.value("深")).isEqualTo(Value.of("深  "));
    assertThat(load.value("\"\"")).isEqualTo(Value.of("   "));
    assertThat(load.value("abc  ")).isEqualTo(Value.of("abc"));
    load.refusesValue("abcd", "longer than 3 characters");
  }
}
