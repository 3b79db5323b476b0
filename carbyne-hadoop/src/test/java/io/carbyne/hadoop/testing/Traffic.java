package io.carbyne.hadoop.testing;

import java.util.List;

/**
 * What passed between S3 and its clients. The bytes include HTTP's own.
 *
 * @param requests each one's method and target
 */
public record Traffic(List<String> requests, long bytesSent, long bytesReceived) {
  /** The kinds of request, as S3 bills them. */
  public enum Kind {
    GET,
    HEAD,
    LIST,
    PUT,
    DELETE;

    public static Kind of(String request) {
      String method = request.substring(0, request.indexOf(' '));
      return switch (method) {
        case "GET" -> request.contains("list-type=") ? LIST : GET;
        case "POST" -> request.contains("?delete") ? DELETE : PUT;
        default -> valueOf(method);
      };
    }
  }

  public long count(Kind kind) {
    return requests.stream().filter(request -> Kind.of(request) == kind).count();
  }
}
