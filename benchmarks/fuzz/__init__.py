"""Coverage-guided fuzzing of the parsers and decoders that Sayso implements itself."""
