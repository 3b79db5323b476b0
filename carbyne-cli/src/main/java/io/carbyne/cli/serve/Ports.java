package io.carbyne.cli.serve;

import io.carbyne.format.CarbyneException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.List;

/** Resolves and checks the addresses on which the server will listen. */
final class Ports {
  private static final int LARGEST_PORT = 65_535;

  private Ports() {}

  static InetSocketAddress address(String host, int port) {
    if (port < 1 || port > LARGEST_PORT) {
      throw CarbyneException.invalid(
          "There is no port %s. Give one from 1 to %s.", port, LARGEST_PORT);
    }
    try {
      return new InetSocketAddress(InetAddress.getAllByName(host)[0], port);
    } catch (UnknownHostException e) {
      throw CarbyneException.invalid(
          "There is no host %s. Give one of this machine's addresses.", host);
    }
  }

  /**
   * Fails if a port is in use. Otherwise another program's port would be mistaken for the server's.
   */
  static void requireFree(List<InetSocketAddress> addresses) throws IOException {
    List<ServerSocket> held = new ArrayList<>();
    try {
      for (InetSocketAddress address : addresses) {
        try {
          held.add(new ServerSocket(address.getPort(), 1, address.getAddress()));
        } catch (IOException e) {
          throw taken(address, e);
        }
      }
    } finally {
      for (ServerSocket socket : held) {
        socket.close();
      }
    }
  }

  static boolean listens(InetSocketAddress address) {
    InetAddress host =
        address.getAddress().isAnyLocalAddress()
            ? InetAddress.getLoopbackAddress()
            : address.getAddress();
    try (Socket probe = new Socket()) {
      probe.connect(new InetSocketAddress(host, address.getPort()), 1000);
      return true;
    } catch (IOException notYet) {
      return false;
    }
  }

  /**
   * Reserves a port on the IPv6 loopback address until the socket is closed. Spark Connect's
   * clients try that address of {@code localhost} first, and would send their token to whoever
   * listened there.
   */
  @SuppressWarnings("AddressSelection") // A literal names exactly one address.
  static Socket reserveOnIpv6(int port) throws IOException {
    InetSocketAddress address = new InetSocketAddress("::1", port);
    Socket reservation = new Socket();
    try {
      if (NetworkInterface.getByInetAddress(address.getAddress()) != null) {
        reservation.bind(address);
      }
      return reservation;
    } catch (IOException e) {
      reservation.close();
      throw taken(address, e);
    }
  }

  private static CarbyneException taken(InetSocketAddress address, IOException cause) {
    return CarbyneException.invalid(
        "Port %s of %s cannot be listened on: %s. Choose another.",
        address.getPort(), address.getHostString(), cause.getMessage());
  }
}
