:- module(cellogic_paths,
          [ path_part/3,                % +Part, +Text, -Piece
            media_type_as/3             % +Form, +Text, -Piece
          ]).
:- use_module(library(lists), [member/2]).
:- use_module('../../synthesis/registry').
:- use_module('../entities').
:- autoload('../facts/media_types', [extension_type/2]).
:- background(web).

/** <module> File paths with either slash, and the media types of files */

primitive(path_part(Part), [text], text, 0.6, ["the", English, "of the path", input]) :-
    ( atom(Part) -> part(Part, English, _) ; true ).
primitive(media_type_as(Form), [text], text, 1.5, [English, input]) :-
    ( atom(Form) -> form(Form, English) ; true ).

part(name,         "file name",                       0.2).
part(stem,         "file name without its extension", 0.3).
part(extension,    "extension",                       0.2).
part(folder,       "folder",                          0.3).
part(folder_slash, "folder and its slash",            0.6).
part(parent,       "name of the last folder",         0.8).
part(unextended,   "part before the extension",       0.7).

form(type,      "the media type of").
form(extension, "the usual extension for").

forward(text, Values, Wanted, path_part(Part), Cost) :-
    sample(4, Values, Sample),
    once(( member(Text, Sample), like_a_path(Text) )),
    part(Part, _, PartCost),
    overlaps(path_part(Part), Values, Wanted),
    ( has_any(Text, "/\\") -> Cost = PartCost ; Cost is PartCost + 1 ).
forward(text, Values, Wanted, media_type_as(Form), 0) :-
    member(Form-Texts, [type-Wanted, extension-Values]),
    sample(1, Texts, [Text]),
    once(( member(Start, ["application/", "audio/", "font/", "image/", "message/", "model/", "text/", "video/"]),
           sub_string(Text, _, _, _, Start) )),
    explains(media_type_as(Form), Values, Wanted).

like_a_path(Text) :-
    \+ has_any(Text, "@,"),
    (   has_any(Text, "\\") -> true
    ;   path_part(extension, Text, Extension),
        string_length(Extension, Length), between(1, 5, Length),
        string_lower(Extension, Extension), \+ all_digits(Extension)
    ->  true
    ;   sub_string(Text, 0, 1, _, "/")
    ).

%!  path_part(+Part, +Text, -Piece) is semidet.
%
%   The extension follows the name's last dot, unless that starts the name or a space comes after it.

path_part(Part, Text, Piece) :-
    Text \== "",
    ( around_last("/\\", Text, Folder, Name) -> true ; Folder = "", Name = Text ),
    piece(Part, Text, Folder, Name, Piece).

piece(name,         _, _, Name, Name).
piece(stem,         _, _, Name, Stem) :- stem_extension(Name, Stem, _).
piece(extension,    _, _, Name, Extension) :- stem_extension(Name, _, Extension).
piece(folder,       _, Folder, _, Folder).
piece(folder_slash, Path, _, Name, Folder) :- string_concat(Folder, Name, Path).
piece(parent,       _, Folder, _, Parent) :- ( around_last("/\\", Folder, _, Last) -> Parent = Last ; Parent = Folder ).
piece(unextended,   Path, _, Name, Piece) :-
    stem_extension(Name, Stem, _),
    string_concat(Folder, Name, Path),
    string_concat(Folder, Stem, Piece).

stem_extension(Name, Stem, Extension) :-
    (   around_last(".", Name, Before, After), Before \== "", \+ has_any(After, " ")
    ->  Stem = Before, Extension = After
    ;   Stem = Name, Extension = ""
    ).

%!  media_type_as(+Form, +Text, -Piece) is semidet.
%
%   Gives the `type` of a file name or a bare extension, or the `extension` of a type.

media_type_as(type, Text, Type) :-
    ( around_last(".", Text, _, Extension) -> true ; Extension = Text ),
    downcase_atom(Extension, Key),
    extension_type(Key, Found),
    atom_string(Found, Type).
media_type_as(extension, Text, Extension) :-
    split_string(Text, ";", " ", [Type|_]),
    downcase_atom(Type, Key),
    once(extension_type(Found, Key)),
    atom_string(Found, Extension).
