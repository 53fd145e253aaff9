"""Description-logic features (Francès, Bonet and Geffner, 2021): numbers that describe a state."""
