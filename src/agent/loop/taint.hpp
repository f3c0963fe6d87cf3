#pragma once

#include "automata/tool.hpp"
