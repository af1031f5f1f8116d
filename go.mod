module github.com/eqsat-go/eqsat

go 1.26
