package qbot.host;

import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import py4j.Gateway;
import py4j.Py4JServerConnection;
import py4j.commands.Command;

/**
 * Qbot's Py4J command, which spares each turn the cost of a reflective call.
 *
 * <p>A request's letter is its verb. A reply's is y for success, r for a robot's fault (its place and the
 * reason) or x for any other failure.
 */
public final class Wire implements Command {
    private Bout bout;

    /** For Py4J alone; a robot that calls it is punished. */
    @SuppressWarnings("removal")
    public Wire() {
        java.security.AccessController.checkPermission(new RuntimePermission("qbot.host"));
    }

    @Override
    public String getCommandName() {
        return "qbot";
    }

    @Override
    public void init(Gateway gateway, Py4JServerConnection connection) {}

    @Override
    public void execute(String name, BufferedReader reader, BufferedWriter writer) throws IOException {
        Line line = new Line(reader, writer);
        Line.Message request = line.read();
        while (request != null) {
            request = serve(request, line);
        }
    }

    /** Returns the request to serve next if the seat's thread has been relaying and met one that is not a step. */
    private Line.Message serve(Line.Message request, Line line) throws IOException {
        try {
            List<byte[]> reply = answer(request.letter, request.fields, line);
            Line.Message next = request.letter == Line.STEP ? bout.takeUnserved() : null;
            if (next == null) {
                line.write(Line.SUCCESS, reply);
            }
            return next;
        } catch (RobotFault fault) {
            line.write('r', List.of(Fields.of(fault.place), Fields.of(fault.getMessage())));
        } catch (Exception | LinkageError failure) {
            StringWriter trace = new StringWriter();
            failure.printStackTrace(new PrintWriter(trace));
            line.write('x', List.of(Fields.of(trace.toString())));
        }
        return null;
    }

    private List<byte[]> answer(char verb, List<byte[]> request, Line line) throws Exception {
        switch (verb) {
            case Line.STEP:
                return bout.step(request, line);
            case 'r':
                return bout.startRound((long) Fields.numbers(request.get(0))[0]);
            case 'e':
                return bout.endRound();
            case 'd':
                bout.decorate(request);
                return List.of();
            case 'p':
                return List.of(bout.picture());
            case 'b':
                bout = new Bout(new Terms(request));
                return List.of();
            case 'a':
                bout.close();
                return List.of();
            case 'c':
                return List.of(Fields.of(Internals.measureCpuConstant()));
            case 't':
                // Linux's id of this thread, from which the engine's threads inherit their core.
                return List.of(Fields.of(Files.readSymbolicLink(Path.of("/proc/thread-self")).getFileName().toString()));
            default:
                throw new IllegalArgumentException("Unknown verb " + verb);
        }
    }
}
