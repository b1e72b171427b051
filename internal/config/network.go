package config

// Network holds the settings that package models reads: the shape of a network, and its training.
type Network struct {
	Model     string `json:"model" help:"what is trained"`
	Device    string `json:"device" oneof:"auto cpu cuda" help:"auto takes a GPU where there is one"`
	Precision string `json:"precision" oneof:"auto fp32 bf16 int8" help:"of the large matmuls; auto is bf16 on a GPU, int8 with AVX2, else fp32"`

	Backbone    string `json:"backbone" help:"a model on the Hugging Face hub, or its folder"`
	Layers      int    `json:"layers" min:"0" help:"how many of the backbone's layers, or of plan's twelve, are used, at most; 0 is all"`
	Tuning      string `json:"tuning" oneof:"adapters full frozen" help:"how the backbone learns"`
	Rank        int    `json:"rank" min:"1" max:"256" help:"of the adapters"`
	FixedLayers int    `json:"fixed_layers" min:"0" help:"the lowest layers that get no adapters, and so no backward pass"`
	FixedWords  bool   `json:"fixed_words" help:"leave the table of word vectors as it is; for a transformer, in full tuning"`

	Normalise     string  `json:"normalise" oneof:"light paper handles" help:"how a network's text is cleaned; handles is light that keeps the names in mentions"`
	Layout        string  `json:"layout" oneof:"tree pairs context roles thread" help:"how a thread is laid out; thread is for tasks B and rumour, the others for A"`
	SourceTokens  int     `json:"source_tokens" min:"0" help:"a source is cut to this; 0 leaves it whole"`
	ReplyTokens   int     `json:"reply_tokens" min:"0" help:"a reply is cut to this; 0 leaves it whole"`
	TailShare     float64 `json:"tail_share" min:"0" max:"1" help:"the share of a cut post that is taken from its end"`
	ChainTokens   int     `json:"chain_tokens" min:"32" help:"the longest chain, in every layout but tree"`
	RowTokens     int     `json:"row_tokens" min:"32" max:"8192" help:"the tokens packed into a row"`
	Slice         bool    `json:"slice" help:"in layout thread, cut branches to 70 words and the source to 28"`
	SliceSource   bool    `json:"slice_source" help:"with slice, each further 28 words of a source make one more training example"`
	WordFeatures  int     `json:"word_features" min:"0" max:"56" help:"how many word-level features are kept and added as tokens"`
	TweetFeatures bool    `json:"tweet_features" help:"add the 16 tweet-level features as tokens"`

	Vectors        string `json:"vectors" help:"a GloVe or word2vec file for esim, clahi and its baselines; empty takes the backbone's embedding table"`
	WordWidth      int    `json:"word_width" min:"0" max:"4096" help:"without vectors, learn word vectors of this width from scratch; 0 starts from the backbone's table"`
	Width          int    `json:"width" min:"8" help:"of esim, clahi and its baselines; a multiple of 4"`
	PostEncoder    string `json:"post_encoder" oneof:"bilstm sentence" help:"for clahi and bigcn; sentence is the frozen backbone"`
	PostPooling    string `json:"post_pooling" oneof:"last sum" help:"a post is its BiLSTM's last states, or the sum of all states over the square root of their number"`
	Graph          string `json:"graph" oneof:"undirected+siblings undirected directed+siblings directed" help:"which posts a post attends to in clahi"`
	Claim          string `json:"claim" oneof:"gate concat none" help:"how the source guides each post in clahi"`
	GraphAttention bool   `json:"graph_attention" help:"off turns clahi's layers into graph convolutions"`
	EventAttention bool   `json:"event_attention" help:"clahi's inference attention over a thread's posts"`

	Epochs         int     `json:"epochs" min:"0" help:"passes over the training data, at most"`
	Batch          int     `json:"batch" min:"1" help:"rows a step for a transformer, chains for esim, threads for clahi and its baselines"`
	Rate           float64 `json:"rate" min:"0" help:"AdamW's peak learning rate"`
	HeadRate       float64 `json:"head_rate" min:"0" help:"the same for a transformer's head, added tokens and word vectors"`
	WordRate       float64 `json:"word_rate" min:"0" help:"train word vectors by Adagrad at this rate, updating only those in the batch; 0 leaves them to AdamW"`
	Warmup         float64 `json:"warmup" min:"0" max:"1" help:"the share of steps in which the rate rises"`
	LinearDecay    bool    `json:"linear_decay" help:"let the rate fall to zero after the warm-up"`
	WeightDecay    float64 `json:"weight_decay" min:"0" help:"decoupled, on matrices alone"`
	Clip           float64 `json:"clip" min:"0" help:"the largest gradient norm; 0 is none"`
	Dropout        float64 `json:"dropout" min:"0" max:"0.9" help:"never on attention weights"`
	SampledReplies int     `json:"sampled_replies" min:"0" help:"clahi and its baselines train on this many random replies of a thread in each step; 0 is all"`
	LabelSmoothing float64 `json:"label_smoothing" min:"0" max:"0.9" help:"the share of a label that is spread over all classes"`
	ClassPower     float64 `json:"class_power" min:"0" max:"1" help:"a class weighs its count to the minus this"`
	LMWeight       float64 `json:"lm_weight" min:"0" help:"of the auxiliary language-model loss, for GPT"`
	LMEvery        int     `json:"lm_every" min:"1" help:"estimate that loss from one token in this many, which is faster"`
	BasisWeight    float64 `json:"basis_weight" min:"0" help:"of the loss for a reply's basis, in layout tree; 0 gives no basis"`
	ClaimWeight    float64 `json:"claim_weight" min:"0" help:"of the loss for whether a source makes a claim, in layout tree; 0 does not tell"`
	Patience       int     `json:"patience" min:"0" help:"stop after this many epochs without gain on a tenth of the training threads, and keep the best; 0 keeps the last"`
	BestEpoch      bool    `json:"best_epoch" help:"keep the epoch that is best on dev, whose figure is then flattered"`
	Seed           int     `json:"seed" min:"0" help:"decides every random choice"`
}
