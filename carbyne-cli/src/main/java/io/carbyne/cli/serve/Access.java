package io.carbyne.cli.serve;

import io.carbyne.format.CarbyneException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * Decides how the server authenticates clients, and refuses settings that would admit strangers.
 */
final class Access {
  static final String TOKEN_VARIABLE = "SPARK_CONNECT_AUTHENTICATE_TOKEN";

  /**
   * The class in the Spark bundle that checks passwords. It reads the environment variable below.
   */
  private static final String PASSWORD_CHECK = "io.carbyne.server.PasswordCheck";

  private static final String PASSWORD_VARIABLE = "CARBYNE_SERVER_PASSWORD";
  private static final String METHOD = "hive.server2.authentication";
  private static final String CUSTOM_CLASS = "hive.server2.custom.authentication.class";
  private static final String TLS = "hive.server2.use.SSL";
  private static final String PROTECTION = "hive.server2.thrift.sasl.qop";
  private static final String TOKEN = "spark.connect.authenticate.token";
  private static final Set<String> OPEN_METHODS = Set.of("NONE", "NOSASL");
  private static final Set<String> CHECKING_METHODS = Set.of("CUSTOM", "KERBEROS", "LDAP", "PAM");

  private final String method;
  private final boolean checksPassword;
  private final boolean servesConnect;
  private final boolean checksToken;
  private final boolean usesTls;
  private final boolean encryptsByKerberos;
  private final PasswordFile passwordFile;

  Access(
      AccessOptions options, UserSettings user, InetSocketAddress address, boolean servesConnect) {
    String chosen = user.get(METHOD, "NONE").toUpperCase(Locale.ROOT);
    checksPassword = OPEN_METHODS.contains(chosen) && !options.noPassword;
    method = checksPassword ? "CUSTOM" : chosen;
    this.servesConnect = servesConnect;
    checksToken = servesConnect && !options.noToken;
    usesTls = Boolean.parseBoolean(user.get(TLS, "false"));
    encryptsByKerberos =
        method.equals("KERBEROS")
            && !address.getAddress().isLoopbackAddress()
            && !usesTls
            && user.get(PROTECTION, "").isEmpty();
    passwordFile =
        options.passwordFile == null
            ? PasswordFile.inHomeFolder()
            : new PasswordFile(options.passwordFile);
    requireNoContradiction(options, user);
    if (!address.getAddress().isLoopbackAddress()) {
      requireFitForNetwork(options, address.getHostString());
    }
  }

  private void requireNoContradiction(AccessOptions options, UserSettings user) {
    if (!OPEN_METHODS.contains(method) && !CHECKING_METHODS.contains(method)) {
      throw CarbyneException.invalid(
          "%s is '%s'. Give KERBEROS, LDAP, PAM or CUSTOM, or leave it out for the server's own password.",
          METHOD, method);
    } else if (checksPassword && user.given().containsKey(METHOD)) {
      throw CarbyneException.invalid(
          "With %s=%s, any user of this machine could run code as the server. Leave it out, or add --no-password.",
          METHOD, user.get(METHOD, ""));
    } else if (options.noPassword && CHECKING_METHODS.contains(method)) {
      throw CarbyneException.invalid(
          "--no-password contradicts %s=%s. Leave one out.", METHOD, method);
    } else if (user.given().containsKey(CUSTOM_CLASS)
        && (checksPassword || !method.equals("CUSTOM"))) {
      throw CarbyneException.invalid(
          "%s would not be used. Add --conf %s=CUSTOM.", CUSTOM_CLASS, METHOD);
    } else if (options.noTls && usesTls) {
      throw CarbyneException.invalid("--no-tls contradicts %s=true. Leave one out.", TLS);
    } else if (options.passwordFile != null && !checksPassword && !checksToken) {
      throw CarbyneException.invalid(
          "Neither JDBC nor Spark Connect would ask for the password in --password-file. Leave it out.");
    } else if (servesConnect && !user.get(TOKEN, "").isEmpty()) {
      throw CarbyneException.invalid(
          "Spark Connect's token is the server's password. Remove %s, and put the token in the file that --password-file names.",
          TOKEN);
    }
  }

  private void requireFitForNetwork(AccessOptions options, String host) {
    if (options.noPassword) {
      throw CarbyneException.invalid(
          "On %s, anyone who can reach the server could run code as its user. Leave out --no-password, or --host.",
          host);
    } else if (!usesTls && !options.noTls && !method.equals("KERBEROS")) {
      throw CarbyneException.invalid(
          "On %s, passwords would cross the network unencrypted. Set %s, hive.server2.keystore.path and hive.server2.keystore.password in Spark's conf/hive-site.xml, or add --no-tls.",
          host, TLS);
    }
  }

  /**
   * Returns Hive's authentication settings. They override every configuration file, so the server
   * runs with what was checked here.
   */
  Map<String, String> settings() {
    Map<String, String> settings = new HashMap<>(Map.of(METHOD, method));
    if (checksPassword) {
      settings.put(CUSTOM_CLASS, PASSWORD_CHECK);
    }
    if (usesTls) {
      settings.put(TLS, "true");
    }
    if (encryptsByKerberos) {
      settings.put(PROTECTION, "auth-conf");
    }
    return settings;
  }

  /**
   * Passes secrets through the environment, which other users cannot read and Spark neither logs
   * nor lists.
   */
  void putSecretsIn(Map<String, String> environment) throws IOException {
    environment.remove(TOKEN_VARIABLE);
    if (checksPassword) {
      environment.put(PASSWORD_VARIABLE, passwordFile.readOrCreate());
    }
    if (checksToken) {
      environment.put(TOKEN_VARIABLE, passwordFile.readOrCreate());
    }
  }

  String jdbcUrl(String host, int port) {
    String parameters =
        (usesTls ? ";ssl=true" : "")
            + (encryptsByKerberos ? ";saslQop=auth-conf" : "")
            + (method.equals("NOSASL") ? ";auth=noSasl" : "");
    return "jdbc:hive2://%s:%s%s"
        .formatted(
            host.contains(":") ? "[" + host + "]" : host,
            port,
            parameters.isEmpty() ? "" : "/default" + parameters);
  }

  /**
   * Returns instructions for connecting. They name the password file, and never show the password.
   */
  List<String> instructions(Path beeline, String jdbcUrl) {
    String file = quoted(passwordFile.path().toString());
    List<String> lines = new ArrayList<>();
    if (checksPassword) {
      lines.add("JDBC clients give any user name, and the password in %s:".formatted(file));
      lines.add(
          "  %s -u %s -n %s -w %s"
              .formatted(
                  quoted(beeline.toString()),
                  quoted(jdbcUrl),
                  quoted(System.getProperty("user.name")),
                  file));
    } else if (OPEN_METHODS.contains(method)) {
      lines.add("Warning: Any user of this machine can run code as the server, through JDBC.");
    } else {
      lines.add("JDBC clients log in by Hive's method %s.".formatted(method));
    }
    if (checksToken) {
      lines.add("Spark Connect clients take their token from the environment:");
      lines.add("  export %s=\"$(cat %s)\"".formatted(TOKEN_VARIABLE, file));
    } else if (servesConnect) {
      lines.add(
          "Warning: Any user of this machine can run code as the server, through Spark Connect.");
    }
    return lines;
  }

  /** Quotes text so that a shell reads it as one word. */
  private static String quoted(String text) {
    return text.matches("[\\w./:-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
  }
}
