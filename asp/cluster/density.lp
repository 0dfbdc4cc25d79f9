% Every row has at least Least others in its cluster that are like it. alike/3 has up to rows^2 facts.
#defined assigned/2. #defined density/2. #defined alike/3.

:- density(Hint, Least), assigned(Row, Cluster), #count { Other : alike(Hint, Row, Other), assigned(Other, Cluster) } < Least.
