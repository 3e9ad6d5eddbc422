package optimise

type guesses struct{}
