"""The topics of the core rules, and the headings under which the editions' rulebooks treat them."""

from warlex.diff.words import singular

# A heading that is not listed is a topic of its own. Plurals, case and punctuation do not count.
_HEADINGS = {
    "Armies": "Introduction | Core Concepts | Missions",
    "Units and Models": "Units | Starting Strength | Below Half-strength | Persisting Effects",
    "Sequencing": "Active Player and Opposing Player",
    "Measuring Distances": "Hints and Tips Wobbly Models",
    "Dice": "Re-rolls | Roll-offs | Hints and Tips Dice Rolling",
    "Datasheets": "Datasheet Name | Profiles | Random Characteristics | Abilities | Weapons | Keywords"
    " | Unit Composition and Other Rules | Wargear Options | Core Abilities | Duplicated Abilities"
    " | Other Rules and Abilities | Other Concepts | Faction Abilities | Wargear Abilities",
    "Leadership Rolls": "Leadership Tests",
    "Battle-shock": "Battle-shock Rolls | Battle-shock Step",
    "Coherency": "Unit Coherency",
    "Engagement Range": "Engagement",
    "Visibility": "Determining Visibility | Model Visible | Unit Visible | Model Fully Visible"
    " | Unit Fully Visible",
    "The Battle Round": "Start of Battle Round | Player Turns | End of Battle Round | Out-of-Phase Rules",
    "Command Phase": "Command | Gaining Command Points | Start of Command Phase | Gain Core CP"
    " | Command Abilities | End of Command Phase",
    "Movement Phase": "Move Units | Moving | Moving Units | Start of Movement Phase | Move Units Step"
    " | End of Movement Phase | Straight Lines | Pivots | Moving Monsters and Vehicles",
    "Setting Up": "Set Up | Redeployments",
    "Flying": "Flying Models | Flying and Surging | Charging with Flying Models",
    "Terrain and Movement": "Moving Over Terrain | Charging Over Terrain",
    "Transports": "Transport Capacity",
    "Embarking": "Embark",
    "Disembarking": "Disembark | Disembark Move",
    "Emergency Disembarking": "Destroyed Transports | Emergency Disembarkation | Emergency Disembark Move",
    "Shooting Phase": "Start of Shooting Phase | Shoot Step | End of Shooting Phase | Normal Shooting"
    " | Locked in Combat",
    "Making Attacks": "Select Weapons | Select Targets | Resolve Attacks | Make Ranged Attacks"
    " | Make Melee Attacks | Which Models Fight | Make Attacks | Attack Sequence"
    " | Hints and Tips Fast Dice Rolling",
    "Saves and Damage": "Allocate Attack | Saving Throw | Invulnerable Saves | Save Rolls | Inflict Damage"
    " | Destroyed",
    "Hazardous": "Hazard Rolls",
    "Assault": "Assault Shooting",
    "Indirect Fire": "Indirect Shooting",
    "Shooting While Engaged": "Pistol | Close-quarters | Close-quarters Shooting | Big Guns Never Tire"
    " | Monsters and Vehicles | Shooting at Engaged Monsters and Vehicles",
    "Charge Phase": "Charging with a Unit | Charge Bonus | Start of Charge Phase | Charge Step | Charge Move"
    " | End of Charge Phase",
    "Fight Phase": "1. Fights First | Remaining Combats | Fight | Start of Fight Phase | Fight Step"
    " | Normal Fight | End of Fight Phase",
    "Pile In": "Pile In Step | Pile-in Move",
    "Consolidation": "Consolidate | Consolidate Step | Consolidation Move",
    "Attached Units": "Leader | Forming Attached Units | Attacking Attached Units"
    " | Keywords in Attached Units | Abilities in Attached Units",
    "Scouts": "Scout Move",
    "Psychic": "Psychic Weapons and Abilities | Psychic Abilities",
    "Stratagems": "Using Stratagems | Stratagems Key | Stratagem Categories | Modifying a Stratagem’s CP Cost"
    " | Stratagems That Allow a Closer Set Up Range | Stratagems That Worsen Armour Penetration"
    " | Stratagems That Can Be Used More Than Once per Phase/Turn"
    " | Stratagems That Prevent Units from Being Targeted | Stratagems That Add New Units to Your Army",
    "Actions": "Performing Actions",
    "Strategic Reserves": "Reinforcements | Placing Units into Strategic Reserves | Repositioned Units"
    " | Placing Units in Strategic Reserves | Arriving from Strategic Reserves"
    " | Setting Up Strategic Reserve Units | Ingress Move",
    "Terrain": "Battlefield | Terrain Features | Placing Terrain | Terrain Categories | Exposed Terrain"
    " | Light Terrain | Dense Terrain | Terrain and Visibility | Obscuring | Solid | Craters and Rubble"
    " | Barricades and Fuel Pipes | Battlefield Debris and Statuary | Woods | Ruins | Example Battlefields"
    " | Hills, Industrial Structures, Sealed Buildings and Armoured Containers",
    "Aircraft": "Deploying Aircraft | Aircraft Deployment | Aircraft in the Movement Phase"
    " | Aircraft Movement"
    " | Aircraft and the Movement of Other Models | Aircraft in the Charge and Fight Phases"
    " | Shooting with or at Aircraft | Aircraft Charging and Fighting",
    "Mustering an Army": "Muster Armies | Select Battle Size | Start Your Army Roster | Select Army Faction"
    " | Select Detachment Rules | Select Units | Select Warlord | Fill Your Army Roster",
    "Mission Sequence": "Read Mission Objectives | Create the Battlefield | Determine Attacker and Defender"
    " | Declare Battle Formations | Deploy Armies | Determine First Turn | Resolve Pre-battle Rules"
    " | Begin the Battle | End the Battle | Determine Victor | Mission Map Key | Only War",
    "Objectives": "Objective Markers | Terrain Objectives | Level of Control | Secured Objectives"
    " | Hints and Tips Objective Markers and Terrain Features",
}
_TOPICS = {
    singular(heading): topic
    for topic, headings in _HEADINGS.items()
    for heading in (topic, *headings.split("|"))
}


def listed_topic(heading: str) -> str | None:
    return _TOPICS.get(singular(heading))
