# The browser client. Its URLs mirror the folders, so its imports need no build step.

EMBED += /=clients/web/index.html
EMBED += $(call embed_tree,/web/,clients/web,*.js *.css *.svg)
EMBED += $(call embed_tree,/js/src/,clients/js/src,*.js)
EMBED += $(call embed_tree,/examples/,api/examples,*.json)
