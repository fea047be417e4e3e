"""Questions, answers, their files and the verifier; the built-in sets and examples."""
