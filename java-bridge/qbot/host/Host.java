package qbot.host;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.net.InetAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import py4j.GatewayServer;
import robocode.control.RobocodeEngine;

/**
 * The JVM's life: one sandboxed engine, served over Py4J until standard input closes.
 *
 * <p>Robots can load these classes, so only {@link Mailbox} offers anything in public.
 */
final class Host {
    static RobocodeEngine engine;

    private Host() {}

    /** Takes the private home as its argument and the token on standard input; prints the port. */
    public static void main(String[] arguments) throws IOException {
        // Robocode replaces these streams with ones that robots can reach.
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        PrintStream out = System.out;
        PrintStream err = System.err;
        Path home = Path.of(arguments[0]);
        try {
            String token = in.readLine();
            if (token != null) {
                out.println("port " + serve(home, token, Boolean.parseBoolean(arguments[1])));
                out.flush();
                in.readLine();
            }
        } catch (Throwable failure) {
            failure.printStackTrace(err);
        } finally {
            // Python may have been killed, and then nobody else would tidy up.
            try (Stream<Path> files = Files.walk(home)) {
                files.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
            } finally {
                Runtime.getRuntime().halt(0);
            }
        }
    }

    private static int serve(Path home, String token, boolean watch) {
        Sandbox.warmUp();
        RobocodeEngine.setLogMessagesEnabled(false);
        engine = new RobocodeEngine(home.toFile());
        Sandbox.require();
        if (watch) {
            engine.setVisible(true);
        }
        // Threads started from here are in the group that the sandbox trusts.
        GatewayServer server = new GatewayServer.GatewayServerBuilder()
                .javaAddress(InetAddress.getLoopbackAddress())
                .javaPort(0)
                .authToken(token)
                .serverSocketFactory(new PromptSockets())
                .customCommands(List.of(Wire.class))
                .build();
        server.start();
        return server.getListeningPort();
    }
}
