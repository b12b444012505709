package qbot.host;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;

/** The two kinds of field on the wire: doubles in the machine's byte order, and UTF-8 text. */
final class Fields {
    static final byte[] EMPTY = {};

    private Fields() {}

    static byte[] of(double... numbers) {
        return first(numbers.length, numbers);
    }

    static byte[] first(int count, double[] numbers) {
        ByteBuffer bytes = ByteBuffer.allocate(Double.BYTES * count).order(ByteOrder.nativeOrder());
        for (int i = 0; i < count; i++) {
            bytes.putDouble(numbers[i]);
        }
        return bytes.array();
    }

    static byte[] of(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }

    static double[] numbers(byte[] field) {
        ByteBuffer bytes = ByteBuffer.wrap(field).order(ByteOrder.nativeOrder());
        double[] numbers = new double[field.length / Double.BYTES];
        for (int i = 0; i < numbers.length; i++) {
            numbers[i] = bytes.getDouble();
        }
        return numbers;
    }

    static String text(byte[] field) {
        return new String(field, StandardCharsets.UTF_8);
    }
}
