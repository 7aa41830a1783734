"""Finding, sizing, starting and talking to a JVM."""
