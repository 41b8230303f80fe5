module fieldlens/tools/schemagen

go 1.27
