package config

// Run holds the settings that the experiment reads: what is trained on, and what is scored.
type Run struct {
	Labels    string `json:"labels" help:"your own classes, such as agree,disagree,neutral; empty is the task's"`
	Members   int    `json:"members" min:"1" max:"100" help:"train this many models, on seed, seed+1 and so on, and average them"`
	TrainOn   string `json:"train_on" oneof:"train train+dev" help:"train+dev scores no dev"`
	Corpus    string `json:"corpus" help:"keep one corpus of the data, such as twitter15"`
	Depth     string `json:"depth" oneof:"all shallow deep" help:"keep the threads up to 3 replies deep, or those from 4"`
	FoldCount int    `json:"fold_count" min:"2" help:"for --folds event and random"`
	FoldsOnly bool   `json:"folds_only" help:"with --folds, train no final model"`
	Floor     bool   `json:"floor" help:"score the recipe bag beside this one"`
	Early     bool   `json:"early" help:"also score threads cut by time and by posts (B and rumour)"`
	Watch     bool   `json:"watch" help:"score dev after each epoch, for the learning curve"`
	FitBiases bool   `json:"fit_biases" help:"in A, fit a bias for each class on held-out posts: those of the folds, or else a fifth of the training threads"`
}

// Mix holds what changes a stance model's probabilities after it has spoken.
type Mix struct {
	BagShare  float64 `json:"bag_share" min:"0" max:"1" help:"in A, the share of a bag of words in each post's probabilities"`
	DenyBoost float64 `json:"deny_boost" min:"0" max:"10" help:"in A, multiplies the odds of deny by one plus this, since models say it too seldom"`
}

// Corpora holds how the threads in --extra join a training of A.
type Corpora struct {
	ExtraEpochs   int     `json:"extra_epochs" min:"0" help:"in A, first train this many epochs on the extra threads alone, once for all folds"`
	ExtraRate     float64 `json:"extra_rate" min:"0" help:"the rate in those epochs; 0 is the same as rate"`
	ExtraShare    float64 `json:"extra_share" min:"0" max:"1" help:"the share of the extra threads that joins each epoch on the run's own"`
	CorpusWeights string  `json:"corpus_weights" help:"how often an extra corpus is seen in an epoch, where not once, as written:2,pheme:0.5"`
}

// Distilling holds how a model of stances learns from another.
type Distilling struct {
	Teacher      string  `json:"teacher" help:"in A, learn the probabilities of this model, also on unlabelled posts: shipped, or a run; empty is none"`
	TeacherShare float64 `json:"teacher_share" min:"0" max:"1" help:"the teacher's share in what a labelled post teaches; its label has the rest"`
	TeacherPosts int     `json:"teacher_posts" min:"0" help:"how many unlabelled posts it reads, beside those above a labelled one; 0 is all"`
}

// Expansion holds the settings of the BLCU paper's data expansion.
type Expansion struct {
	Expand          bool    `json:"expand" help:"add stance examples from the sets in --extra"`
	ExpandLimit     float64 `json:"expand_limit" min:"0.01" max:"1" help:"keep candidates nearer than this to a training post"`
	ExpandSameClass bool    `json:"expand_same_class" help:"compare a candidate only with posts of its stance"`
	ExpandTighten   bool    `json:"expand_tighten" help:"use the lower limits of the BLCU code for some sets"`
	Judge           string  `json:"judge" help:"what judges the candidates: a finished run, a recipe to train, self (this recipe without expansion), or none"`
	ExpandSupport   int     `json:"expand_support" min:"0" help:"add this many supports, the likeliest to the judge; 0 adds those that it predicts"`
	ExpandDeny      int     `json:"expand_deny" min:"0" help:"the same for denials"`
	ExpandQuery     int     `json:"expand_query" min:"0" help:"the same for queries"`
}

// Verdict holds the settings of the learners of B.
type Verdict struct {
	TrainUnverified bool   `json:"train_unverified" help:"in B, off trains on true and false alone, with their margin as the confidence"`
	Stances         string `json:"stances" help:"whose stances a model of threads reads: bag (not for the blend), none, shipped, fast, or a run of A made with --folds"`
	Signals         string `json:"signals" help:"what the verdict reads, of source,replies,stances,wording,sites,account,spread"`
	Calibrate       bool   `json:"calibrate" help:"fit the verdict's confidence on held-out events"`
	KeepLabels      bool   `json:"keep_labels" help:"let that fit change the confidence alone, and no label"`
	Entailment      string `json:"entailment" help:"an entailment model that reads replies against the claim for the verdict, such as cross-encoder/nli-MiniLM2-L6-H768; empty is none"`
}

// Blend holds the settings of the blend.
type Blend struct {
	Sentence bool `json:"sentence" help:"give the blend the backbone's vector of the source"`
}

// Head holds the settings of the head on frozen vectors.
type Head struct {
	Encoder string `json:"encoder" help:"whose vectors model=head reads: shipped, fast, multilingual or a run of A; auto goes by the data's language"`
}
