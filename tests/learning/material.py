"""A school's material, made from a few model-written sentences for each topic."""

import json
import random

from lessontag.curriculum.importing import read_curriculum
from lessontag.curriculum.shelf import Shelf
from lessontag.tagging.learning.example import Taught
from lessontag.tagging.records import Record

# The names say nothing of the topics, so only examples can teach them.
TABLE = "id,parent_id,name\nall,,Year plan\nbread,all,Block A\nboats,all,Block B\nbees,all,Block C\n"
SHELF = Shelf([read_curriculum(TABLE.encode(), "plan")])
SENTENCES = {
    "bread": (
        "Knead the dough on a floured board until it is smooth.",
        "Leave the dough in a warm bowl so that the yeast can work.",
        "Shape the loaf and bake it in a hot oven.",
        "Why does a loaf with too little yeast stay flat?",
        "Weigh the flour and rub in the butter.",
        "Tap the crust to tell whether the loaf is baked.",
    ),
    "boats": (
        "Hoist the mainsail and tie the halyard to its cleat.",
        "Push the tiller away to turn the dinghy into the wind.",
        "Which boat gives way when two meet on opposite tacks?",
        "Lower the keel before the dinghy leaves the jetty.",
        "Ease the mainsail when a gust makes the boat heel.",
        "Moor the boat to the jetty with a bowline.",
    ),
    "bees": (
        "Puff a little smoke at the hive before lifting a frame.",
        "Find the queen among the workers on the comb.",
        "When does a colony leave its hive in a swarm?",
        "Uncap the comb and spin the honey out of each frame.",
        "Feed the colony syrup when the hive is light in autumn.",
        "Wear a veil, since the workers guard their honey.",
    ),
}


def texts(topic, count, seed=0):
    chance = random.Random(f"{topic}{seed}")
    return [f"{' '.join(chance.sample(SENTENCES[topic], 3))} Sheet {seed}{number}." for number in range(count)]


def records(count, seed=0):
    """So many for each topic, labelled with its point."""
    return [
        Record(f"{topic}-{seed}-{number}", text, points=(f"plan:{topic}",))
        for topic in SENTENCES
        for number, text in enumerate(texts(topic, count, seed))
    ]


def taught(topic, count, **labels):
    return [Taught(Record(number, text, **labels)) for number, text in enumerate(texts(topic, count))]


def as_lines(found):
    return "\n".join(json.dumps({k: v for k, v in vars(record).items() if v is not None}) for record in found)
