#pragma once

#include "model/constrained/step_text.hpp"
