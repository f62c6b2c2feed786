"""Names the kinds of things that the text or the copy of an Office file lacks."""

from ner_reasoning.files.source_file import LeftOut

DELETION = LeftOut("tracked deletion was left out", "tracked deletions were left out")
HIDDEN_TEXT = LeftOut("piece of hidden text was left out", "pieces of hidden text were left out")
HIDDEN_SHAPE = LeftOut("hidden shape was left out", "hidden shapes were left out")
HIDDEN_SLIDE = LeftOut("hidden slide was left out", "hidden slides were left out")
UNUSED = LeftOut(
    "unused header, footer or note was left out", "unused headers, footers or notes were left out"
)
PHONETIC_GUIDE = LeftOut("phonetic guide was left out", "phonetic guides were left out")
OBJECT = LeftOut("embedded object was left out", "embedded objects were left out", is_unread=True)
RECORDING = LeftOut("sound or video was left out", "sounds or videos were left out")
COMMENT = LeftOut("slide's comments were left out", "slides' comments were left out")
ANIMATION = LeftOut("slide's animations were left out", "slides' animations were left out")
LINK = LeftOut("link's target was left out", "links' targets were left out")
MACROS = LeftOut("set of macros was left out", "sets of macros were left out")
FLATTENED = LeftOut(
    "diagram or embedded document became plain text",
    "diagrams or embedded documents became plain text",
)
BLANKED_PICTURE = LeftOut("picture became a blank", "pictures became blanks")
KEPT_PICTURE = LeftOut("picture was kept unread", "pictures were kept unread")
