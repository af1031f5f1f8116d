//go:build !linux

package egraph

func adviseHugePages([]byte) {}
