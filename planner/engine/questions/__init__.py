"""The few questions that would settle a verdict, drawn from the facts that findings ask for."""
