package models

import (
	"context"
	"io"
)

// Library opens each backbone once, and remembers what frozen networks computed with it.
type Library struct {
	Progress    io.Writer // for downloads
	backbones   map[string]*Backbone
	sentences   map[sentenceKey]*Sentences
	entailments map[*Backbone]*Entailment
}

// Backbone returns the named backbone, downloading it if need be.
func (l *Library) Backbone(ctx context.Context, name string) (*Backbone, error) {
	if backbone, found := l.backbones[name]; found {
		return backbone, nil
	}
	backbone, err := OpenBackbone(ctx, name, l.Progress)
	if err != nil {
		return nil, err
	}
	if l.backbones == nil {
		l.backbones = map[string]*Backbone{}
	}
	l.backbones[name], l.backbones[backbone.Name] = backbone, backbone
	return backbone, nil
}

// Close frees the sentence encoders and the entailment models.
func (l *Library) Close() {
	for _, sentences := range l.sentences {
		sentences.weights.keeper.Close()
	}
	for _, entailment := range l.entailments {
		entailment.weights.keeper.Close()
	}
	l.sentences, l.entailments = nil, nil
}
