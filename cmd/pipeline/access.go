package main

import (
	"errors"
	"net"

	"github.com/spf13/cobra"

	"hearsay/server"
)

// accessFlags say who may use a server.
type accessFlags struct{ signIn, behindProxy bool }

func (a *accessFlags) register(cmd *cobra.Command, options *server.Options) {
	flags := cmd.Flags()
	flags.BoolVar(&a.signIn, "sign-in", false, "ask for the secret on loopback too, as behind a proxy that only adds TLS")
	flags.BoolVar(&options.NewSecret, "new-secret", false, "replace the desk's secret, and sign everyone out")
	flags.BoolVar(&a.behindProxy, "behind-proxy", false,
		"ask for no secret, since only a proxy that signs people in can reach the server")
	flags.StringVar(&options.NameHeader, "name-header", "X-Forwarded-User",
		"the `header` in which that proxy gives the user's name")
	cmd.MarkFlagsMutuallyExclusive("sign-in", "behind-proxy")
}

// apply asks for the secret wherever another machine could connect.
func (a accessFlags) apply(options *server.Options, listening net.Addr) error {
	switch {
	case a.behindProxy:
		options.Access = server.BehindProxy
	case a.signIn || !listening.(*net.TCPAddr).IP.IsLoopback():
		options.Access = server.SignIn
	}
	if options.NewSecret && options.Access != server.SignIn {
		return errors.New("--new-secret needs a server that asks for one: give --sign-in, or an --addr beyond loopback")
	}
	return nil
}

// tellAccess says how to get in.
func tellAccess(cmd *cobra.Command, access server.Access, secret string) {
	switch {
	case secret != "":
		console(cmd).Notef("sign in with this secret, which is shown only now: %s", secret)
	case access == server.SignIn:
		console(cmd).Notef("sign in with the desk's secret; if it is lost, --new-secret makes another")
	case access == server.BehindProxy:
		console(cmd).Notef("no secret is asked for, so make sure that only your proxy can reach this address")
	}
}
