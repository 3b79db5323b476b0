package io.carbyne.cli.serve;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import io.carbyne.format.CarbyneException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Set;
import java.util.regex.Pattern;

/** The file that holds the server's password, which is also Spark Connect's token. */
record PasswordFile(Path path) {
  private static final int RANDOM_BYTES = 24;
  private static final int MIN_LENGTH = 12;
  private static final int MAX_LENGTH = 1000;

  /**
   * Only printable ASCII without spaces is allowed, because the token is sent in an HTTP header,
   * and beeline trims a password.
   */
  private static final Pattern VALID =
      Pattern.compile("[!-~]{%s,%s}".formatted(MIN_LENGTH, MAX_LENGTH));

  PasswordFile {
    path = path.toAbsolutePath();
  }

  static PasswordFile inHomeFolder() {
    return new PasswordFile(
        Path.of(System.getProperty("user.home"), ".carbyne", "server-password"));
  }

  /** Reads the password. If the file does not exist, it is first created with a random password. */
  String readOrCreate() throws IOException {
    if (!Files.exists(path)) {
      create();
    }
    requirePrivate();
    try (InputStream in = Files.newInputStream(path)) {
      String password = new String(in.readNBytes(2 * MAX_LENGTH), ISO_8859_1).strip();
      if (!VALID.matcher(password).matches() || in.read() >= 0) {
        throw CarbyneException.invalid(
            "%s must hold one password of %s to %s ASCII characters, with no spaces. Delete the file to have one made.",
            path, MIN_LENGTH, MAX_LENGTH);
      }
      return password;
    }
  }

  private void create() {
    byte[] random = new byte[RANDOM_BYTES];
    new SecureRandom().nextBytes(random);
    try {
      Path folder = requireNonNull(path.getParent());
      if (!Files.isDirectory(folder)) {
        Files.createDirectories(
            folder,
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
      }
      // The permissions are set at creation. Tightening them later would not shut out a reader who
      // had already opened the file.
      var permissions =
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"));
      try (OutputStream out =
          Channels.newOutputStream(
              Files.newByteChannel(path, Set.of(CREATE_NEW, WRITE), permissions))) {
        out.write((HexFormat.of().formatHex(random) + "\n").getBytes(ISO_8859_1));
      }
    } catch (IOException e) {
      // Another server may have made it first.
      if (!(e instanceof FileAlreadyExistsException && Files.exists(path))) {
        throw CarbyneException.invalid(
            "%s cannot be made. Check that you may write its folder, or name another file with --password-file.",
            path);
      }
    }
  }

  private void requirePrivate() throws IOException {
    PosixFileAttributes file = Files.readAttributes(path, PosixFileAttributes.class);
    String permissions = PosixFilePermissions.toString(file.permissions());
    if (!file.isRegularFile()) {
      throw CarbyneException.invalid("%s is not a file. Name one with --password-file.", path);
    } else if (!file.owner().getName().equals(System.getProperty("user.name"))) {
      throw CarbyneException.invalid(
          "%s belongs to the user %s. Name a file of your own with --password-file.",
          path, file.owner().getName());
    } else if (!permissions.endsWith("------")) {
      throw CarbyneException.invalid(
          "Other users have access to %s (%s). Delete it to have a new password made, or run chmod 600 on it.",
          path, permissions);
    }
  }
}
