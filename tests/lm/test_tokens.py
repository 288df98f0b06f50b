from posr_dspy.lm.tokens import count_each, count_tokens


def test_counting_together_agrees_with_counting_apart():
    texts = ["What is 1,250 over 5?", "", "两个", " spaced  out ", "broken \ud800 text"]
    assert count_each(texts) == [count_tokens(text) for text in texts]


def test_a_special_token_in_the_text_splits_nothing():
    assert len(count_each(["a <|endoftext|> b <|fim_prefix|>", "c"])) == 2
