package io.millrace.e2e.docs;

/**
 * A fenced block of the manual.
 *
 * @param line the page's line of the opening fence, from 1
 * @param kind the word after the fence, which may be empty
 */
record Block(String page, int line, String kind, String text) {
    @Override
    public String toString() {
        return page + ":" + line;
    }
}
