package main

import (
	"net"
	"testing"

	"hearsay/server"
)

func TestBeyondLoopbackUsersSignIn(t *testing.T) {
	for _, c := range []struct {
		flags accessFlags
		ip    net.IP
		want  server.Access
	}{
		{accessFlags{}, net.IPv4(127, 0, 0, 1), server.Local},
		{accessFlags{}, net.IPv6loopback, server.Local},
		{accessFlags{}, net.IPv4zero, server.SignIn},
		{accessFlags{}, net.IPv6unspecified, server.SignIn},
		{accessFlags{signIn: true}, net.IPv6loopback, server.SignIn},
		{accessFlags{behindProxy: true}, net.IPv4zero, server.BehindProxy},
	} {
		var options server.Options
		if err := c.flags.apply(&options, &net.TCPAddr{IP: c.ip}); err != nil || options.Access != c.want {
			t.Errorf("%+v on %s gives %d, %v", c.flags, c.ip, options.Access, err)
		}
	}
}
