FROM golang:1.24
