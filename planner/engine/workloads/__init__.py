"""Language models and the work done on them: their shapes, the memory they need, their speed."""
