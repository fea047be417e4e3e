"""The verifier. It uses no solver, and the engines use none of its logic to find tilings."""
