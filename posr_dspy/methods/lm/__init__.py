"""The methods that ask a language model. Each has one dspy.Predict, which optimisers may rewrite."""
