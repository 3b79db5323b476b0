package io.carbyne.core.meta;

import io.carbyne.format.CarbyneException;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** A setting of compaction or clean-up. Its name is a table property, which wins over a session. */
public enum MaintenanceSetting {
  AUTO_LOAD_MERGE("false", "true|false", "true or false"),
  COMPACTION_LEVEL_THRESHOLD(
      "4,3",
      "([2-9]|[1-9][0-9]{1,3})(,(0|[2-9]|[1-9][0-9]{1,3})){0,7}",
      "counts of 2 or more, one for each level, as in '4,3'"),
  MAJOR_COMPACTION_SIZE("1024", "[1-9][0-9]{0,8}", "a whole number of MB"),
  COMPACTION_PRESERVE_SEGMENTS("0", "[0-9]{1,6}", "a number of segments"),
  ALLOWED_COMPACTION_DAYS("0", "[0-9]{1,6}", "a number of days, or 0 for no limit"),
  STREAMING_SEGMENT_MAX_SIZE("1024000000", "[1-9][0-9]{0,14}", "a whole number of bytes"),
  STREAMING_AUTO_HANDOFF("true", "true|false", "true or false"),
  RETAIN_HOURS("168", "[0-9]{1,6}(\\.[0-9]{1,6})?", "a number of hours, as in '168' or '0.25'"),
  /** Its default depends on the table, so {@link MaintenanceMode} reads it. */
  MAINTENANCE("", "auto|manual|off", "auto, manual or off"),
  EXPIRE_AFTER(
      "",
      "[1-9][0-9]{0,4} +(hour|day|week|month|year)s?",
      "a number of hours, days, weeks, months or years, as in '90 days'");

  private final String standard;
  private final Pattern form;
  private final String expected;

  MaintenanceSetting(String standard, String form, String expected) {

    this.standard = standard;
    this.form = Pattern.compile(form);
    this.expected = expected;
  }

  static Optional<MaintenanceSetting> named(String property) {
    return Arrays.stream(values()).filter(setting -> setting.name().equals(property)).findAny();
  }

  /**
   * Returns the setting's value: the table's property, or else the session's setting, or else the
   * default.
   */
  public String valueIn(TableProperties properties, Map<MaintenanceSetting, String> session) {
    String own = properties.values().get(name());
    String set = session.get(this);
    return own != null ? own : set != null ? checked(name(), set) : standard;
  }

  /**
   * Validates a value and returns its canonical form. {@code key} is the name that the user gave
   * the setting.
   */
  public String checked(String key, String value) {
    String plain = value.strip().replaceAll("\\s*,\\s*", ",").toLowerCase(Locale.ROOT);
    if (!form.matcher(plain).matches()) {
      throw CarbyneException.invalid("%s cannot be '%s'. Give %s.", key, value, expected);
    }
    return plain;
  }
}
