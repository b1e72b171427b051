package main

import (
	"net"

	"github.com/spf13/cobra"

	"hearsay"
	"hearsay/internal/match"
	"hearsay/server"
)

func serveCommand() *cobra.Command {
	var access accessFlags
	var address string
	var open bool
	options := server.Options{}
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve a page for dropping threads on, and a JSON API",
		Example: "  pipeline serve --open\n  pipeline serve --desk my-desk --allow-links\n" +
			"  curl --data-binary @thread.json http://127.0.0.1:8080/v1/predict",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			listener, err := net.Listen("tcp", address)
			if err != nil {
				return err
			}
			defer listener.Close()
			if err := access.apply(&options, listener.Addr()); err != nil {
				return err
			}
			model, err := hearsay.Load(cmd.Context(), hearsay.Options{Runs: options.Runs, Progress: cmd.ErrOrStderr()})
			if err != nil {
				return err
			}
			defer model.Close()
			if options.Desk != "" || options.FactChecks != "" { // here, where the download can be followed
				if _, err := match.Open(cmd.Context(), cmd.ErrOrStderr()); err != nil {
					console(cmd).Notef("warning: %v", err)
				}
			}
			handler, err := server.New(cmd.Context(), model, options)
			if err != nil {
				return err
			}
			defer handler.Close()
			console(cmd).Notef("listening on http://%s", listener.Addr())
			tellAccess(cmd, options.Access, handler.Secret)
			if open {
				go openBrowser(console(cmd).Log, *listener.Addr().(*net.TCPAddr))
			}
			return server.Serve(cmd.Context(), listener, handler)
		},
	}
	cmd.Flags().StringArrayVar(&options.Runs, "model", nil, modelHelp)
	cmd.Flags().BoolVar(&open, "open", false, "open the page in your browser")
	cmd.Flags().StringVar(&address, "addr", "127.0.0.1:8080", "where to listen; beyond loopback, users sign in")
	cmd.Flags().StringVar(&options.Desk, "desk", "", "keep cases and corrections in this folder (default: keep nothing)")
	cmd.Flags().StringVar(&options.Sample, "sample", "", "with --desk, have the page Teach label this `file` from shares")
	cmd.Flags().BoolVar(&options.AllowLinks, "allow-links", false,
		"fetch the Bluesky and Mastodon links that users send, from public addresses alone")
	registerFactChecks(cmd, &options.FactChecks)
	access.register(cmd, &options)
	cobra.CheckErr(cmd.MarkFlagDirname("desk"))
	return cmd
}
