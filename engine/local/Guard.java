package aboutness;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.AccessController;
import java.security.PrivilegedAction;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.opensearch.Version;
import org.opensearch.common.network.NetworkService;
import org.opensearch.common.settings.ClusterSettings;
import org.opensearch.common.settings.Settings;
import org.opensearch.common.util.BigArrays;
import org.opensearch.common.util.PageCacheRecycler;
import org.opensearch.common.util.concurrent.ThreadContext;
import org.opensearch.core.common.io.stream.NamedWriteableRegistry;
import org.opensearch.core.indices.breaker.CircuitBreakerService;
import org.opensearch.core.rest.RestStatus;
import org.opensearch.core.xcontent.NamedXContentRegistry;
import org.opensearch.http.HttpChannel;
import org.opensearch.http.HttpServerTransport;
import org.opensearch.http.HttpServerTransport.Dispatcher;
import org.opensearch.rest.BytesRestResponse;
import org.opensearch.rest.RestChannel;
import org.opensearch.rest.RestRequest;
import org.opensearch.telemetry.tracing.Tracer;
import org.opensearch.threadpool.ThreadPool;
import org.opensearch.transport.SharedGroupFactory;
import org.opensearch.transport.TcpChannel;
import org.opensearch.transport.Transport;
import org.opensearch.transport.netty4.Netty4Transport;

/** OpenSearch's network module, closed to other accounts and other host names. `guard.py` builds it. */
public final class Guard extends org.opensearch.transport.Netty4ModulePlugin {
    // User ids, with commas between them. They are unset where the system cannot tell whose a socket is.
    private static final String CLIENTS = System.getProperty("aboutness.clients");
    private static final String NODES = System.getProperty("aboutness.nodes");

    private static final Pattern LOOPBACK =
        Pattern.compile("(localhost|127(\\.\\d{1,3}){3}|\\[::1])(:\\d+)?", Pattern.CASE_INSENSITIVE);
    private static final String OTHER_HOST = "The local node answers only to localhost and 127.0.0.1.";
    private static final String OTHER_ACCOUNT =
        "The local node answers only to the account that started it. Start your own with `aboutness local start`.";
    private static final String REFUSAL = """
        {"error":{"type":"local_node_exception","reason":"%s"},"status":403}
        """;

    // A table is read in pieces, and can skip a row while other sockets come and go.
    private static final int READINGS = 3;
    private static final int UID_COLUMN = 7, INODE_COLUMN = 9;

    @Override
    public Map<String, Supplier<HttpServerTransport>> getHttpTransports(
        Settings settings, ThreadPool threads, BigArrays arrays, PageCacheRecycler pages,
        CircuitBreakerService breakers, NamedXContentRegistry contents, NetworkService network,
        Dispatcher dispatcher, ClusterSettings clusterSettings, Tracer tracer
    ) {
        return super.getHttpTransports(
            settings, threads, arrays, pages, breakers, contents, network, new Gate(dispatcher), clusterSettings, tracer
        );
    }

    @Override
    public Map<String, Supplier<Transport>> getTransports(
        Settings settings, ThreadPool threads, PageCacheRecycler pages, CircuitBreakerService breakers,
        NamedWriteableRegistry writeables, NetworkService network, Tracer tracer
    ) {
        return Map.of(NETTY_TRANSPORT_NAME, () -> new Netty4Transport(
            settings, Version.CURRENT, threads, network, pages, writeables, breakers, new SharedGroupFactory(settings), tracer
        ) {
            @Override
            protected void serverAcceptedChannel(TcpChannel channel) {
                super.serverAcceptedChannel(channel);
                // This is the connection's own thread, so nothing has been read from it yet.
                if (!admits(NODES, channel.getRemoteAddress(), channel.getLocalAddress())) {
                    channel.close();
                }
            }
        });
    }

    private static final class Gate implements Dispatcher {
        private final Dispatcher inner;
        private final Map<HttpChannel, Boolean> verdicts = Collections.synchronizedMap(new WeakHashMap<>());

        Gate(Dispatcher inner) {
            this.inner = inner;
        }

        @Override
        public void dispatchRequest(RestRequest request, RestChannel channel, ThreadContext context) {
            // A web page can point its own name at 127.0.0.1, but cannot change this header or leave it out.
            List<String> hosts = request.getAllHeaderValues("Host");
            if (hosts != null && !hosts.stream().allMatch(LOOPBACK.asMatchPredicate())) {
                refuse(channel, OTHER_HOST);
            } else if (!isAdmitted(request.getHttpChannel())) {
                refuse(channel, OTHER_ACCOUNT);
            } else {
                inner.dispatchRequest(request, channel, context);
            }
        }

        @Override
        public void dispatchBadRequest(RestChannel channel, ThreadContext context, Throwable cause) {
            inner.dispatchBadRequest(channel, context, cause);
        }

        private boolean isAdmitted(HttpChannel connection) {
            // Not `computeIfAbsent`, which would hold up every other connection during a look-up.
            Boolean verdict = verdicts.get(connection);
            if (verdict == null) {
                verdict = admits(CLIENTS, connection.getRemoteAddress(), connection.getLocalAddress());
                verdicts.put(connection, verdict);
            }
            return verdict;
        }

        private static void refuse(RestChannel channel, String reason) {
            channel.sendResponse(new BytesRestResponse(RestStatus.FORBIDDEN, "application/json", REFUSAL.formatted(reason)));
        }
    }

    @SuppressWarnings("removal")
    private static boolean admits(String accounts, InetSocketAddress peer, InetSocketAddress own) {
        if (accounts == null) {
            return true;
        }
        PrivilegedAction<Optional<String>> lookUp = () -> owner(peer, own);
        return AccessController.doPrivileged(lookUp).filter(List.of(accounts.split(","))::contains).isPresent();
    }

    /** The user id of the socket at the far end. `accounts.py` does the same for the demo's page. */
    private static Optional<String> owner(InetSocketAddress peer, InetSocketAddress own) {
        if (peer == null || own == null) {
            return Optional.empty();
        }
        for (int reading = 0; reading < READINGS; reading++) {
            Optional<String[]> found = row("/proc/net/tcp", spelled(peer, 4), spelled(own, 4))
                .or(() -> row("/proc/net/tcp6", spelled(peer, 16), spelled(own, 16)));
            if (found.isPresent()) {
                // A socket that its program has closed has no inode, and is listed as root's.
                return found.filter(row -> !row[INODE_COLUMN].equals("0")).map(row -> row[UID_COLUMN]);
            }
        }
        return Optional.empty();
    }

    private static Optional<String[]> row(String table, String from, String to) {
        String ends = ": " + from + " " + to + " ";
        try (var lines = Files.lines(Path.of(table))) {
            return lines.filter(line -> line.contains(ends)).findFirst().map(line -> line.trim().split(" +"));
        } catch (NoSuchFileException withoutIPv6) {
            return Optional.empty();
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    /** As the kernel writes it: words in the machine's byte order, with IPv4 mapped into a table of IPv6. */
    private static String spelled(InetSocketAddress end, int leastBytes) {
        byte[] address = end.getAddress().getAddress();
        ByteBuffer words = ByteBuffer.allocate(Math.max(address.length, leastBytes));
        if (address.length < leastBytes) {
            words.putLong(0).putInt(0xFFFF);
        }
        words.put(address).flip().order(ByteOrder.nativeOrder());
        HexFormat hex = HexFormat.of().withUpperCase();
        StringBuilder text = new StringBuilder();
        while (words.hasRemaining()) {
            text.append(hex.toHexDigits(words.getInt()));
        }
        return text + ":" + hex.toHexDigits((short) end.getPort());
    }
}
