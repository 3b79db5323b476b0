package io.carbyne.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import javax.security.sasl.AuthenticationException;
import org.apache.hive.service.auth.PasswdAuthenticationProvider;

/**
 * Admits any user who gives the server's password. The command passes the password in the
 * environment, because other users can see a process's arguments, and Spark shows its settings.
 */
public final class PasswordCheck implements PasswdAuthenticationProvider {
  private final String expected = System.getenv().getOrDefault("CARBYNE_SERVER_PASSWORD", "");

  @Override
  public void Authenticate(String user, String password) throws AuthenticationException {
    if (expected.isEmpty()
        || !MessageDigest.isEqual(password.getBytes(UTF_8), expected.getBytes(UTF_8))) {
      throw new AuthenticationException("The password is wrong.");
    }
  }
}
