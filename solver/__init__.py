"""From a question to its answer: counting proofs, compiled search and CP-SAT."""
