:- module(cellogic_tidiness, [untidiness/2]).

untidiness(_, 0).
