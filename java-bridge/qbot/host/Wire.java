package qbot.host;

import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import py4j.Gateway;
import py4j.Py4JServerConnection;
import py4j.commands.Command;

/**
 * Qbot's Py4J command, which spares each turn the cost of a reflective call.
 *
 * <p>A request is one line: a verb's letter, then Base64 fields, each after a space. A reply has the same
 * form, with y for success, r for a robot's fault (its place and the reason) or x for any other failure.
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
        String[] words = reader.readLine().split(" ", -1);
        List<byte[]> request = new ArrayList<>(words.length);
        for (int i = 1; i < words.length; i++) {
            request.add(Base64.getDecoder().decode(words[i]));
        }
        char outcome = 'y';
        List<byte[]> reply;
        try {
            reply = answer(words[0].charAt(0), request);
        } catch (RobotFault fault) {
            outcome = 'r';
            reply = List.of(Fields.of(fault.place), Fields.of(fault.getMessage()));
        } catch (Exception | LinkageError failure) {
            StringWriter trace = new StringWriter();
            failure.printStackTrace(new PrintWriter(trace));
            outcome = 'x';
            reply = List.of(Fields.of(trace.toString()));
        }
        StringBuilder line = new StringBuilder(512).append(outcome);
        for (byte[] field : reply) {
            line.append(' ').append(Base64.getEncoder().encodeToString(field));
        }
        writer.write(line.append('\n').toString());
        writer.flush();
    }

    private List<byte[]> answer(char verb, List<byte[]> request) throws Exception {
        switch (verb) {
            case 's':
                return bout.step(request);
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
