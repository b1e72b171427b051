package server

import (
	"maps"
	"net/http"
)

func (s *service) handler() http.Handler {
	mux := http.NewServeMux()
	for pattern, answer := range s.routes() {
		mux.HandleFunc(pattern, answer)
	}
	return s.guard(mux)
}

// routes are all guarded. Each but the GET of a page must be described in assets/openapi.json.
func (s *service) routes() map[string]http.HandlerFunc {
	routes := map[string]http.HandlerFunc{
		"GET /{$}":                  s.showHome,
		"POST /{$}":                 s.answerPage,
		"POST /result":              s.showResult,
		"GET /result":               goHome,
		"POST /columns":             s.showColumns,
		"POST /v1/predict":          queued(s, s.answerAPI),
		"GET /v1/progress/{ticket}": api(s.progress.answer),
		"POST /v1/save":             s.saveResult,
		"GET /openapi.json":         staticJSON(openAPI),
		"GET /healthz":              staticJSON([]byte(`{"status":"ok"}` + "\n")),
	}
	if s.gate != nil {
		routes["GET /sign-in"], routes["POST /sign-in"], routes["POST /sign-out"] = goHome, s.signIn, s.signOut
	}
	if s.desk != nil {
		maps.Copy(routes, s.deskRoutes())
	}
	return routes
}

func (s *service) deskRoutes() map[string]http.HandlerFunc {
	return map[string]http.HandlerFunc{
		"GET /cases/{id}":             s.showCase,
		"GET /stories":                s.showStories,
		"GET /stories/{id}":           s.showStory,
		"GET /v1/stories":             api(s.listStories),
		"GET /v1/cases/{id}/story":    api(s.getStory),
		"PUT /v1/cases/{id}/story":    api(s.mergeStories),
		"DELETE /v1/cases/{id}/story": api(s.takeOut),
		"GET /teach":                  s.showTeach,
		"GET /v1/cases":               api(s.listCases),
		"GET /v1/cases/{id}":          api(s.getCase),
		"DELETE /v1/cases/{id}":       api(s.deleteCase),
		"PUT /v1/cases/{id}/stance":   changing(s.setStance),
		"PUT /v1/cases/{id}/status":   changing(s.setStatus),
		"PUT /v1/cases/{id}/note":     changing(s.setNote),
		"PUT /v1/cases/{id}/claim":    queued(s, s.setClaim),
		"PUT /v1/cases/{id}/read":     changing(s.markRead),
		"PUT /v1/cases/{id}/watch":    changing(s.setWatch),
		"POST /v1/cases/{id}/refresh": queued(s, s.refreshCase),
		"GET /v1/cases/{id}/seen":     api(s.seenBefore),
		"GET /v1/cases/{id}/save":     s.saveCase,
		"GET /teach/sample":           s.showSample,
		"PUT /v1/sample":              api(s.labelSample),
		"POST /v1/teach":              queued(s, s.teachModel),
		"PUT /v1/model":               queued(s, s.useModel),
		"GET /v1/queue":               api(s.listDoubts),
		"GET /v1/labels":              s.saveLabels,
		"GET /v1/backup":              s.saveBackup,
	}
}
