package io.carbyne.load.csv;

import static org.assertj.core.api.Assertions.assertThat;

import io.carbyne.format.type.Type;
import io.carbyne.load.value.ZoneOffsets;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TimesTest {
  private static final Load DATES = Load.into(Type.DATE);
  private static final Load INSTANTS = Load.into(Type.TIMESTAMP);
  private static final Load WALL_CLOCKS = Load.into(Type.TIMESTAMP_NTZ);

  private static long micros(Instant instant) {
    return instant.getEpochSecond() * 1_000_000 + instant.get(ChronoField.MICRO_OF_SECOND);
  }

  @Test
  void daysAgreeWithTheCalendar() {
    for (int year : new int[] {0, 1582, 1898, 1968, 1998, 2098, 9996}) {
      List<LocalDate> days =
          LocalDate.of(year, 1, 1).datesUntil(LocalDate.of(year + 4, 1, 1)).toList();
      for (String pattern : List.of("uuuu-MM-dd", "uuuu/M/d")) {
        DateTimeFormatter format = DateTimeFormatter.ofPattern(pattern, Locale.ROOT);
        String text = days.stream().map(format::format).collect(Collectors.joining("\n"));
        assertThat(DATES.headerless().rows(text))
            .isEqualTo(days.stream().map(day -> Load.row(day.toEpochDay())).toList());
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "2024-02-30",
        "1900-02-29",
        "2024-13-01",
        "2024-00-10",
        "2024-01-00",
        "2024-03-01x",
        "2024-03-01 00:01",
        "2024-03/01",
        "2024-03",
        "24-03-01",
        "01/03/2024",
        "20240301",
        "30 Feb 2024",
        "14-Mar-24",
        "14 Marz 2024",
        "Mar 2024",
        "Fri, 14 Mar 2024",
        "14 Mar 20245",
        "142 Mar 2024"
      })
  void otherDatesNameTheOption(String text) {
    DATES.refusesValue(text, text, "DATEFORMAT");
  }

  @ParameterizedTest
  @CsvSource({
    "2024-03-13, 2024-03-12T23:00:00Z",
    "2024/7/1 8:05, 2024-07-01T06:05:00Z",
    "2024-03-13T08:30:15.5Z, 2024-03-13T08:30:15.500Z",
    "'2024-03-13 08:30:15,123456789+05:30', 2024-03-13T03:00:15.123456Z",
    "2024-03-13 08:30 -0800, 2024-03-13T16:30:00Z",
    "2024-03-13 08:30:00+02, 2024-03-13T06:30:00Z",
    "'Thu, 14 Mar 2024 08:30:00 GMT', 2024-03-14T08:30:00Z",
    "'March 14, 2024, 8:30 PM', 2024-03-14T19:30:00Z",
    "14-MAR-2024 12:05am +01:00, 2024-03-13T23:05:00Z",
    "2024-03-14 12:05:00 PM, 2024-03-14T11:05:00Z",
    "1969-12-31 23:59:59.999999 UTC, 1969-12-31T23:59:59.999999Z"
  })
  void timestampsHaveOptionalParts(String text, Instant expected) {
    assertThat(INSTANTS.value(text)).isEqualTo(micros(expected));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "T",
        " 8",
        " 24:00",
        " 8:60",
        " 8:30:61",
        " 8:30.5",
        " 8:30:00.",
        " 13:30 PM",
        " 8:30+19",
        " 8:30+01:"
      })
  void otherTimesNameTheOption(String time) {
    INSTANTS.refusesValue("2024-03-13" + time, "TIMESTAMPFORMAT");
  }

  @ParameterizedTest
  @ValueSource(strings = {"Europe/Berlin", "America/Sao_Paulo", "Pacific/Apia", "UTC", "+05:45"})
  void offsetsAgreeWithTheZoneAcrossClockChanges(ZoneId zone) {
    ZoneOffsets offsets = new ZoneOffsets(zone);
    for (int year : new int[] {2011, 1890, 2033}) {
      LocalDateTime time = LocalDateTime.of(year, 1, 1, 0, 0);
      for (; time.getYear() <= year + 1; time = time.plusMinutes(30)) {
        int day = (int) time.toLocalDate().toEpochDay();
        long ahead = offsets.secondsAhead(day, time.getLong(ChronoField.MICRO_OF_DAY));
        assertThat(time.toEpochSecond(ZoneOffset.UTC) - ahead)
            .isEqualTo(time.atZone(zone).toEpochSecond());
      }
    }
  }

  @Test
  void aWallClockTimeTakesNoZone() {
    long expected = micros(Instant.parse("2024-03-31T02:30:00Z"));
    assertThat(WALL_CLOCKS.value("2024-03-31 02:30")).isEqualTo(expected);
    WALL_CLOCKS.refusesValue("2024-03-31 02:30Z", "offset");
    Load patterned = WALL_CLOCKS.with("TIMESTAMPFORMAT", "d.M.yyyy HH:mm[XXX]");
    assertThat(patterned.value("31.3.2024 02:30")).isEqualTo(expected);
    patterned.refusesValue("31.3.2024 02:30+01:00", "offset");
  }

  @ParameterizedTest
  @CsvSource({
    "dd/MM/yyyy, 01/03/2024",
    "dd/MM/yyyy, 1/3/2024",
    "yyyyMMdd, 20240301",
    "ddMMMyy, 01MAR24",
    "yyyy-MM, 2024-03",
    "yyyy年M月d日, 2024年3月1日",
    "yyyy-MM-dd HH:mm, 2024-03-01 23:59"
  })
  void aDateFormatIsFollowed(String pattern, String text) {
    assertThat(DATES.with("DATEFORMAT", pattern).value(text))
        .isEqualTo(LocalDate.of(2024, 3, 1).toEpochDay());
  }

  @ParameterizedTest
  @ValueSource(strings = {"30/02/2024", "01/03/24", "01/03/2024 x", "2024-03-01"})
  void aDateFormatIsStrict(String text) {
    DATES.with("DATEFORMAT", "dd/MM/yyyy").refusesValue(text, "DATEFORMAT 'dd/MM/yyyy'");
  }

  @ParameterizedTest
  @CsvSource({
    "MM/dd/yyyy hh:mm a, 7/1/2024 8:05 pm, 2024-07-01T18:05:00Z",
    "yyyy-MM-dd'T'HH:mm:ss.SSSXXX, 2024-07-01T08:05:01.25-01:00, 2024-07-01T09:05:01.250Z",
    "yyyy-MM-dd hh:mm[ a], 2024-07-01 08:30 PM, 2024-07-01T18:30:00Z",
    "HH MM/dd/y, 08 07/01/2024, 2024-07-01T06:00:00Z",
    "EEE MMM dd HH:mm:ss zzz yyyy, Mon Jul 01 08:30:00 UTC 2024, 2024-07-01T08:30:00Z",
    "yyyy-MM-dd HH:mm z, 2024-07-01 08:30 GMT+02:00, 2024-07-01T06:30:00Z",
    "yyyy-MM-dd HH:mm z, 2024-07-01 08:30 Asia/Kolkata, 2024-07-01T03:00:00Z",
    "yyyyMMddHHmmssSSS, 20240701080501250, 2024-07-01T06:05:01.250Z",
    "yyyy-MM-dd HH[mm], 2024-07-01 0805, 2024-07-01T06:05:00Z",
    "dd.MM.yyyy[ HH:mm], 01.07.2024, 2024-06-30T22:00:00Z",
    "yyyy-MM-dd HH:mm VV, 2024-07-01 09:00 Asia/Tokyo, 2024-07-01T00:00:00Z"
  })
  void aTimestampFormatIsFollowed(String pattern, String text, Instant expected) {
    assertThat(INSTANTS.with("TIMESTAMPFORMAT", pattern).value(text)).isEqualTo(micros(expected));
  }

  @ParameterizedTest
  @CsvSource({
    "yyyy-MM-dd hh:mm[ a], 2024-03-13 08:30, is not a time",
    "yyyy-MM-dd[ HH][:mm], 2024-03-13:30, is not a time",
    "yyyy-MM-dd HH:MM, 2024-03-13 08:03, minutes are mm",
    "yyyy-mm-dd HH.MM, 2024-03-13 08.05, minutes are mm",
    "yyyy-MM-dd HH:mm:ss.n, 2024-03-13 08:03:00.5, a fraction is S",
    "yyyy-MM-dd HH:mm z, 2024-03-13 08:03 IST, Asia/Kolkata",
    "yyyy-MM-dd HH:mm z, 2024-07-13 08:03 CET, Asia/Kolkata",
    "dd/MM/y, 31/12/24, is not a time",
    "dd/MM/uuu, 31/12/024, is not a time"
  })
  void whatAPatternWouldMisreadIsRefused(String pattern, String text, String words) {
    INSTANTS.with("TIMESTAMPFORMAT", pattern).refusesValue(text, "TIMESTAMPFORMAT", words);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "4 Sep 2024",
        "04 September 2024",
        "4-SEP-2024",
        "04sep2024",
        "4/Sep/2024",
        "4th Sept. 2024",
        "Sep 4, 2024",
        "Sep  4 2024",
        "September 4th, 2024",
        "Wednesday, September 4, 2024",
        "Wed 4 Sep 2024",
        "2024-Sep-04",
        "2024-09-04 00:00:00",
        "2024-09-04T00:00:00.000Z"
      })
  void aDateThatCanBeReadOnlyOneWayNeedsNoOption(String text) {
    assertThat(DATES.value(text)).isEqualTo(LocalDate.of(2024, 9, 4).toEpochDay());
  }

  @Test
  void twoDigitsNameAYearFrom1969To2068() {
    Load load = DATES.with("DATEFORMAT", "yyMMdd");
    assertThat(load.value("690101")).isEqualTo(LocalDate.of(1969, 1, 1).toEpochDay());
    assertThat(load.value("681231")).isEqualTo(LocalDate.of(2068, 12, 31).toEpochDay());
  }
}
