package server

import (
	"errors"
	"net/http"
	"path"
	"strings"

	"hearsay/corpus"
)

const (
	pasteInstead = "Copy the posts' words into the box: the claim on the first line, then a reply a line."
	sendInstead  = "Send an export from the platform, or a table with a row for each post. " +
		"Or paste the posts: the claim on the first line, then a reply a line."
)

// wrongKinds are files that people send in good faith, by the start of their media type or by their ending.
var wrongKinds = []struct{ marks, kind string }{
	{"image/ .heic .svg .tiff", "a picture"},
	{"video/ audio/ .mov .m4a", "a recording"},
	{"application/pdf", "a PDF"},
	{"text/html .html .htm .mhtml .webarchive", "a saved web page"},
	{".doc .docx .odt .rtf .pages .ppt .pptx", "a document"},
}

func kindOf(f file) string {
	mediaType, ending := http.DetectContentType(f.content), strings.ToLower(path.Ext(f.name))
	for _, wrong := range wrongKinds {
		for mark := range strings.FieldsSeq(wrong.marks) {
			if mark == ending || strings.HasPrefix(mediaType, mark) {
				return wrong.kind
			}
		}
	}
	return ""
}

func refuseEmpty(f file) refusal {
	refused := refuse(http.StatusBadRequest, "%s is empty: send a file, or a thread as text", f.name)
	if f.name == pastedName {
		return refused.advise("There is nothing to read yet. Paste a thread, or choose a file.")
	}
	return refused.advise("“%s” is empty. If it is a folder, zip it, or choose the files inside it.", f.name)
}

// refuseUnread adds to a reader's error what somebody who has never seen the formats can do about it.
func refuseUnread(files []file, err error) refusal {
	if errors.Is(err, corpus.ErrLimit) {
		return refuse(http.StatusRequestEntityTooLarge, "%v", err).advise("This is too large to read. Send a part of it.")
	}
	refused := refuse(http.StatusBadRequest, "%v", err)
	for _, f := range files {
		if kind := kindOf(f); kind != "" && f.name != pastedName && strings.HasPrefix(err.Error(), f.name) {
			return refused.advise("“%s” is %s, which Hearsay cannot read. %s", f.name, kind, pasteInstead)
		}
	}
	if question, found := errors.AsType[*corpus.ColumnsError](err); found {
		refused.Detail, refused.reason = "", question
		return refused.advise("%s Choose what each column holds.", question.Question).asking(askColumns)
	}
	if errors.Is(err, corpus.ErrNoThreads) {
		return refused.advise("Hearsay found no thread in this. %s", sendInstead)
	}
	return refused.advise("Part of this is damaged or cut short. Copy or export it again, or read the rest.").
		asking(askSkip)
}
