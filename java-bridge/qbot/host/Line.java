package qbot.host;

import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.EOFException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/** The open Py4J connection. A message is one line: a letter, then Base64 fields, each after a space. */
final class Line {
    static final class Message {
        final char letter;
        final List<byte[]> fields;

        Message(char letter, List<byte[]> fields) {
            this.letter = letter;
            this.fields = fields;
        }
    }

    static final char STEP = 's';
    static final char SUCCESS = 'y';

    private final BufferedReader reader;
    private final BufferedWriter writer;

    Line(BufferedReader reader, BufferedWriter writer) {
        this.reader = reader;
        this.writer = writer;
    }

    /** Reads the request that follows the name of the Py4J command. */
    Message read() throws IOException {
        String line = reader.readLine();
        if (line == null) {
            throw new EOFException();
        }
        String[] words = line.split(" ", -1);
        List<byte[]> fields = new ArrayList<>(words.length);
        for (int i = 1; i < words.length; i++) {
            fields.add(Base64.getDecoder().decode(words[i]));
        }
        return new Message(line.charAt(0), fields);
    }

    void write(char letter, List<byte[]> fields) throws IOException {
        writer.write(letter);
        for (byte[] field : fields) {
            writer.write(' ');
            writer.write(Base64.getEncoder().encodeToString(field));
        }
        writer.write('\n');
        writer.flush();
    }

    /** Answers the call in progress with a frame, and reads the next call. */
    Message relay(byte[] frame) throws IOException {
        write(SUCCESS, List.of(frame));
        reader.readLine();
        return read();
    }
}
